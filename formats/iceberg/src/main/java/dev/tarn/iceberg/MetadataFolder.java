package dev.tarn.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;

/**
 * The numbered metadata files of one table. The newest is found by listing, so the version hint is
 * only written, for other engines.
 */
final class MetadataFolder {
  static final String HINT = "version-hint.text";

  private static final String ENDING = "(?:\\.gz)?\\.metadata\\.json(?:\\.gz)?";
  private static final Pattern BY_PATH = Pattern.compile("v(\\d{1,9})" + ENDING);
  // Eight digits would also match the UUID under which a Hadoop catalog drafts its next file.
  private static final Pattern BY_CATALOG = Pattern.compile("(\\d{5,7})-.+" + ENDING);

  /**
   * One metadata file.
   *
   * @param catalogOwned whether it is a catalog's file that was found without asking the catalog
   * @param written tells it from a file of the same name in a table that was made anew
   */
  record Entry(Location location, int number, boolean catalogOwned, Instant written) {}

  private final Storage storage;
  private final Location table;

  MetadataFolder(Storage storage, Location table) {
    this.storage = storage;
    this.table = table;
  }

  Storage storage() {
    return storage;
  }

  Location table() {
    return table;
  }

  Location file(String name) {
    return table.resolve("metadata/" + name);
  }

  static boolean isVersion(String name) {
    return BY_PATH.matcher(name).matches();
  }

  static boolean isMetadata(String name) {
    return isVersion(name) || BY_CATALOG.matcher(name).matches();
  }

  /** The file that a catalog points to. Its name is its own, so the time is not needed. */
  static Entry named(Location file) {
    int number =
        Stream.of(BY_PATH, BY_CATALOG)
            .map(style -> style.matcher(file.name()))
            .filter(Matcher::matches)
            .mapToInt(match -> Integer.parseInt(match.group(1)))
            .findFirst()
            .orElse(0);
    return new Entry(file, number, false, Instant.EPOCH);
  }

  static String extensionOf(TableMetadata metadata) {
    return TableMetadataParser.getFileExtension(
        metadata.property(
            TableProperties.METADATA_COMPRESSION, TableProperties.METADATA_COMPRESSION_DEFAULT));
  }

  static byte[] encode(TableMetadata metadata) throws IOException {
    byte[] json = TableMetadataParser.toJson(metadata).getBytes(UTF_8);
    if (!extensionOf(metadata).startsWith(".gz")) {
      return json;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(json);
    }
    return bytes.toByteArray();
  }

  /** A catalog's files from before a time that have dropped out of the log of its current one. */
  List<Location> unlogged(TableMetadata metadata, Entry current, Instant before) {
    int oldest = current.number() - metadata.previousFiles().size();
    return numbered(storage.list(file("")), BY_CATALOG).headMap(oldest).values().stream()
        .flatMap(List::stream)
        .flatMap(name -> entry(name, 0).stream())
        .filter(entry -> entry.written().isBefore(before))
        .map(Entry::location)
        .toList();
  }

  /** A catalog's files win, as a file-system table that was registered in one has both kinds. */
  Optional<Entry> newest() {
    List<String> names = storage.list(file(""));
    return newest(names, BY_CATALOG).or(() -> newest(names, BY_PATH));
  }

  private Optional<Entry> newest(List<String> names, Pattern style) {
    return Optional.ofNullable(numbered(names, style).lastEntry())
        .flatMap(
            last ->
                last.getValue().stream()
                    .flatMap(name -> entry(name, last.getKey()).stream())
                    .max(Comparator.comparing(Entry::written)));
  }

  /** The files below a number that were written before a time, oldest first and with no gap. */
  List<Location> below(int number, Instant before) {
    return numbered(storage.list(file("")), BY_PATH).headMap(number).entrySet().stream()
        .flatMap(same -> same.getValue().stream().map(name -> entry(name, same.getKey())))
        .flatMap(Optional::stream)
        .takeWhile(entry -> entry.written().isBefore(before))
        .map(Entry::location)
        .toList();
  }

  void writeHint(int number) throws IOException {
    storage.put(file(HINT), Integer.toString(number).getBytes(UTF_8));
  }

  private static NavigableMap<Integer, List<String>> numbered(List<String> names, Pattern style) {
    NavigableMap<Integer, List<String>> found = new TreeMap<>();
    for (String name : names) {
      Matcher match = style.matcher(name);
      if (match.matches()) {
        found.computeIfAbsent(Integer.valueOf(match.group(1)), n -> new ArrayList<>()).add(name);
      }
    }
    return found;
  }

  private Optional<Entry> entry(String name, int number) {
    Location file = file(name);
    try {
      Instant written = Files.getLastModifiedTime(file.toPath()).toInstant();
      return Optional.of(new Entry(file, number, !isVersion(name), written));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "reading " + file, e);
    }
  }
}
