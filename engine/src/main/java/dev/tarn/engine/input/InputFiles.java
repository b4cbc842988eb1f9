package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Input;
import dev.tarn.core.Location;
import dev.tarn.core.ReadOptions;
import dev.tarn.core.ReadOptions.FileFormat;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.schema.Names;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Finds the files that inputs stand for, and tells their formats. */
final class InputFiles {
  static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
  private static final Pattern JSON_START = Pattern.compile("\uFEFF?\\s*+(\\[\\s*+)?\\{\\s*+[\"}]");
  private static final Pattern OTHER_FORMAT =
      Pattern.compile(
          "PK\\x03\\x04|\\x28\\xB5\\x2F\\xFD|BZh\\d1AY|\\xFD7zXZ|\\xD0\\xCF\\x11\\xE0|Obj\\x01|ORC[\\x00-\\x08\\x11]|ARROW1\\x00");
  private static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";
  private static final int HEAD_BYTES = 512;

  private final Database database;
  private final ReadOptions options;
  private final BiPredicate<String, Long> wanted;
  private final List<InputFile> found = new ArrayList<>();
  private final List<Chosen> chosen = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();
  private final Set<String> repeated = new LinkedHashSet<>();
  private Function<Path, String> names = Path::toString;

  /** A file of the input that is being resolved. */
  private record Chosen(Path path, Map<String, Node> folders) {}

  InputFiles(Database database, ReadOptions options) {
    this(database, options, (name, bytes) -> true);
  }

  InputFiles(Database database, ReadOptions options, BiPredicate<String, Long> wanted) {
    this.wanted = wanted;
    this.database = database;
    this.options = options;
  }

  List<InputFile> resolve(List<Input> inputs) {
    if (inputs.isEmpty()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, "there is no input. Name a file, a folder or a pattern.");
    }
    for (Input input : inputs) {
      if (input instanceof Input.FromStream stream) {
        spool(stream.name(), stream.stream());
      } else if (input instanceof Input.FromPath path) {
        try {
          find(path.pathOrGlob());
        } catch (IOException e) {
          throw InputFile.unreadable(path.pathOrGlob(), e);
        }
      }
    }
    if (!repeated.isEmpty()) {
      database
          .listener()
          .notice(
              "loaded once what several inputs match: "
                  + repeated.iterator().next()
                  + (repeated.size() > 1 ? " and " + (repeated.size() - 1) + " more" : ""));
    }
    return found;
  }

  private void find(String text) throws IOException {
    Location location = Location.parse(text);
    chosen.clear();
    if (location.isLocal()) {
      names = Path::toString;
      Path path = text.startsWith("file:/") ? location.toPath() : Path.of(text);
      choose(text, path.isAbsolute() ? path.getRoot() : Path.of(""), path);
      dropRepeated(true);
      chosen.removeIf(
          file -> !wanted.test(names.apply(file.path()), file.path().toFile().length()));
    } else {
      Mirror mirror = new Mirror(database, location);
      names = mirror::nameOf;
      choose(text, mirror.folder(), Path.of(location.key()));
      dropRepeated(false);
      chosen.removeIf(file -> !wanted.test(names.apply(file.path()), mirror.bytesOf(file.path())));
      mirror.fetch(chosen.stream().map(Chosen::path).toList());
    }
    chosen.forEach(
        file -> found.add(identify(names.apply(file.path()), file.path(), file.folders())));
  }

  /** Leaves out the files that an earlier input gave. */
  private void dropRepeated(boolean local) throws IOException {
    List<String> identities = new ArrayList<>();
    for (Iterator<Chosen> files = chosen.iterator(); files.hasNext(); ) {
      Path path = files.next().path();
      String identity =
          local
              ? path.toAbsolutePath().resolveSibling(".").toRealPath() + "/" + path.getFileName()
              : names.apply(path);
      if (taken.contains(identity)) {
        repeated.add(names.apply(path));
        files.remove();
      }
      identities.add(identity);
    }
    taken.addAll(identities);
  }

  private void choose(String text, Path base, Path given) throws IOException {
    Path path = base.resolve(given);
    int before = found.size();
    String problem = "there is no such file or folder. Check the path.";
    if (Files.isDirectory(path) && !text.isEmpty()) {
      add(path, Map.of());
      problem = "the folder holds no data files. Check the path.";
    } else if (Files.isRegularFile(path)) {
      add(path, Map.of());
    } else if (Files.exists(path) && !text.isEmpty()) {
      // A pipe can be read only once.
      try (InputStream pipe = Files.newInputStream(path)) {
        spool(text, pipe);
      }
    } else if (WILDCARD.matcher(given.toString()).find()) {
      int fixed = 0;
      while (!WILDCARD.matcher(given.getName(fixed).toString()).find()) {
        fixed++;
      }
      List<String> parts = new ArrayList<>();
      given.forEach(part -> parts.add(part.toString()));
      try {
        match(
            base.resolve(String.join("/", parts.subList(0, fixed))),
            parts.subList(fixed, parts.size()),
            Map.of(),
            new HashSet<>());
      } catch (PatternSyntaxException e) {
        throw Place.of(text)
            .invalid(
                "this is neither a file nor a valid pattern ("
                    + e.getDescription()
                    + "). Check the path.");
      }
      problem = "no file matches this pattern. Check the path.";
    }
    if (found.size() == before && chosen.isEmpty()) {
      throw Place.of(text).invalid(problem);
    }
  }

  private void match(Path path, List<String> pattern, Map<String, Node> folders, Set<Path> matched)
      throws IOException {
    if (pattern.isEmpty() || pattern.equals(List.of("**"))) {
      // With **, a folder and a file inside it may both match.
      boolean isNew = true;
      for (Path outer = path; outer != null; outer = outer.getParent()) {
        isNew &= !matched.contains(outer);
        refuseTable(outer);
      }
      if (isNew && Files.exists(path)) {
        matched.add(path);
        add(path, folders);
      }
    } else if (Files.isDirectory(path)) {
      boolean anyDepth = pattern.get(0).equals("**");
      List<String> rest = pattern.subList(1, pattern.size());
      if (anyDepth) {
        match(path, rest, folders, matched);
      }
      PathMatcher matcher = path.getFileSystem().getPathMatcher("glob:" + pattern.get(0));
      for (Path entry : entries(path)) {
        if (matcher.matches(entry.getFileName()) && !isHidden(entry)) {
          match(entry, anyDepth ? pattern : rest, within(entry, folders), matched);
        }
      }
    }
  }

  private void add(Path path, Map<String, Node> folders) throws IOException {
    if (!Files.isDirectory(path)) {
      chosen.add(new Chosen(path, folders));
      return;
    }
    refuseTable(path);
    for (Path entry : entries(path)) {
      if (!isHidden(entry)) {
        add(entry, within(entry, folders));
      }
    }
  }

  private static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    }
  }

  private boolean isHidden(Path entry) {
    String name = entry.getFileName().toString();
    boolean underscored = name.startsWith("_") && !name.contains("=");
    if (underscored && !name.matches("_(SUCCESS|(common_)?metadata|(started|committed)_.*)")) {
      database
          .listener()
          .notice(
              "skipped " + names.apply(entry) + ", as its name starts with _. Name it to load it.");
    }
    return underscored || name.startsWith(".");
  }

  private Map<String, Node> within(Path entry, Map<String, Node> outer) {
    String[] pair = entry.getFileName().toString().split("=", 2);
    if (pair.length < 2 || pair[0].isEmpty() || !Files.isDirectory(entry)) {
      return outer;
    }
    String value = unescape(pair[1]);
    boolean missing =
        value.isEmpty() || value.equals(NULL_FOLDER) || options.nullMarkers().contains(value);
    Map<String, Node> folders = new LinkedHashMap<>(outer);
    folders.put(unescape(pair[0]), missing ? Node.MISSING : new Node.Scalar(value, Node.Kind.CELL));
    Place.of(names.apply(entry)).requireDistinct(List.copyOf(folders.keySet()));
    return folders;
  }

  private static String unescape(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  private void refuseTable(Path folder) throws IOException {
    if (TableFolders.isTable(folder)) {
      throw TableFolders.refusal(names.apply(folder));
    }
  }

  private void spool(String name, InputStream stream) {
    Path copy = database.newScratchPath(".input");
    database.listener().progress("reading " + name, 0);
    try {
      Files.copy(stream, copy);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "reading " + name, e);
    }
    found.add(identify(name, copy, Map.of()));
  }

  private InputFile identify(String name, Path path, Map<String, Node> folders) {
    try {
      byte[] head = head(path, false);
      boolean gzipped = head.length > 1 && head[0] == 0x1f && head[1] == (byte) 0x8b;
      FileFormat format = format(name, gzipped ? head(path, true) : head);
      InputFile file = new InputFile(name, path, Files.size(path), format, gzipped, folders);
      return format == FileFormat.PARQUET ? file.unpacked(database) : file;
    } catch (IOException e) {
      throw InputFile.unreadable(name, e);
    }
  }

  private static byte[] head(Path path, boolean gzipped) throws IOException {
    try (InputStream content = InputFile.unpack(Files.newInputStream(path), gzipped)) {
      return content.readNBytes(HEAD_BYTES);
    }
  }

  private FileFormat format(String name, byte[] head) {
    String bytes = new String(head, StandardCharsets.ISO_8859_1);
    String ending = Names.fold(name).replaceFirst("\\.gz$", "").replaceFirst("(?s).*\\.", "");
    if (head.length == 0) {
      throw Place.of(name).invalid("the input is empty. Check the step that produces it.");
    } else if (options.format().isPresent()) {
      return options.format().get();
    } else if (bytes.matches("(?s)PAR[1E][\\x00-\\x08\\x15-\\x19].*") || ending.equals("parquet")) {
      return FileFormat.PARQUET;
    } else if (OTHER_FORMAT.matcher(bytes).lookingAt()) {
      throw Place.of(name)
          .invalid(
              "this is an archive, a spreadsheet or another binary format. Unpack it, or save it as Parquet, CSV, TSV or JSON Lines.");
    } else if (JSON_START.matcher(new String(head, options.encoding())).lookingAt()
        || ending.matches("jsonl?|ndjson")) {
      return FileFormat.JSONL;
    }
    return ending.equals("tsv") ? FileFormat.TSV : FileFormat.CSV;
  }
}
