package dev.tarn.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.Location;
import dev.tarn.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * The numbered metadata files of one table. The newest is found by listing, since the version hint
 * may be stale.
 */
final class MetadataFolder {
  static final String HINT = "version-hint.text";

  private static final String ENDING = "(?:\\.gz)?\\.metadata\\.json(?:\\.gz)?";
  private static final Pattern BY_PATH = Pattern.compile("v(\\d{1,9})" + ENDING);
  // Not the hidden files of checksums, nor those in which a Hadoop catalog drafts its next version.
  private static final Pattern ANY = Pattern.compile("(?![._]|[0-9a-f-]{36}\\.).+" + ENDING);
  private static final int NO_NUMBER = -1;
  // Eight digits would also match the UUID under which a Hadoop catalog drafts its next file.
  private static final Pattern BY_CATALOG = Pattern.compile("(\\d{5,7})-.+" + ENDING);

  /**
   * One metadata file.
   *
   * @param catalogOwned whether it is a catalog's file that was found without asking the catalog
   * @param written tells it from a file of the same name in a table that was made anew
   */
  record Entry(Location location, int number, boolean catalogOwned, Instant written) {}

  private static final Comparator<Entry> ORDER =
      Comparator.comparing(Entry::catalogOwned)
          .thenComparingInt(Entry::number)
          .thenComparing(Entry::written);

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
    return name.contains(".metadata.json") && ANY.matcher(name).matches();
  }

  /** The file that a catalog points to. Its name is its own, so the time is not needed. */
  static Entry named(Location file) {
    int number =
        Stream.of(BY_PATH, BY_CATALOG)
            .map(style -> style.matcher(file.name()))
            .filter(Matcher::matches)
            .mapToInt(match -> Integer.parseInt(match.group(1)))
            .findFirst()
            .orElse(NO_NUMBER);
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

  /**
   * A catalog's files win, as a file-system table that was registered in one has both kinds. Where
   * the names do not tell, because some have no number or share one, the contents do.
   */
  Optional<Entry> newest() {
    List<Entry> all = entries().toList();
    Optional<Entry> last = all.stream().filter(entry -> entry.number() != NO_NUMBER).max(ORDER);
    List<Entry> rivals = new ArrayList<>(last.stream().toList());
    last.ifPresent(best -> all.stream().filter(entry -> isTwin(entry, best)).forEach(rivals::add));
    rivals.addAll(hinted(all.stream().filter(entry -> entry.number() == NO_NUMBER).toList()));
    if (rivals.size() <= 1) {
      return rivals.stream().findFirst();
    }
    return rivals.stream()
        .map(entry -> Map.entry(entry, MetadataHead.read(storage, entry.location())))
        .max(Map.Entry.comparingByValue(MetadataHead.BY_AGE))
        .map(Map.Entry::getKey);
  }

  /** In a folder with a hint, a file without a number is a stray unless the hint names it. */
  private List<Entry> hinted(List<Entry> unnumbered) {
    if (unnumbered.isEmpty() || !storage.exists(file(HINT))) {
      return unnumbered;
    }
    String hint = new String(StorageIo.read(storage, file(HINT)), UTF_8).strip();
    Pattern named = Pattern.compile("v?" + Pattern.quote(hint) + "(?:" + ENDING + ")?");
    return unnumbered.stream()
        .filter(entry -> named.matcher(entry.location().name()).matches())
        .toList();
  }

  private static boolean isTwin(Entry one, Entry other) {
    return !one.equals(other)
        && one.catalogOwned()
        && other.catalogOwned()
        && one.number() == other.number();
  }

  /** The files of one kind that a version's log has dropped, oldest first and with no gap. */
  List<Location> unlogged(
      TableMetadata metadata, int number, boolean catalogOwned, Instant before) {
    int oldest = number - metadata.previousFiles().size();
    if (oldest <= (catalogOwned ? 0 : 1)) {
      return List.of();
    }
    return entries()
        .filter(entry -> entry.catalogOwned() == catalogOwned)
        .filter(entry -> entry.number() != NO_NUMBER && entry.number() < oldest)
        .sorted(ORDER)
        .takeWhile(entry -> entry.written().isBefore(before))
        .map(Entry::location)
        .toList();
  }

  /** Whether a catalog's file here, other than some known ones, belongs to another table. */
  boolean holdsOtherTable(@Nullable String uuid, Set<String> known) {
    return entries()
        .filter(entry -> entry.catalogOwned() && !known.contains(entry.location().name()))
        .parallel()
        .anyMatch(
            entry -> !Objects.equals(uuid, MetadataHead.read(storage, entry.location()).uuid()));
  }

  void writeHint(int number) throws IOException {
    storage.put(file(HINT), Integer.toString(number).getBytes(UTF_8));
  }

  private Stream<Entry> entries() {
    return storage.entries(file("")).stream()
        .filter(file -> isMetadata(file.location().name()))
        .map(
            file ->
                new Entry(
                    file.location(),
                    named(file.location()).number(),
                    !isVersion(file.location().name()),
                    file.modified()));
  }
}
