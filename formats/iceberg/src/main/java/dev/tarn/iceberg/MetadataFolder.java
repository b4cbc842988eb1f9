package dev.tarn.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.storage.Storage;
import java.io.IOException;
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
