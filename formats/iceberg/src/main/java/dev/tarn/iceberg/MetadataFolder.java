package dev.tarn.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import dev.tarn.core.Location;
import dev.tarn.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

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
    return name.contains(".metadata.json")
        && (isVersion(name) || BY_CATALOG.matcher(name).matches());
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

  /** A catalog's files win, as a file-system table that was registered in one has both kinds. */
  Optional<Entry> newest() {
    return entries().max(ORDER);
  }

  /** The files of one kind that a version's log has dropped, oldest first and with no gap. */
  List<Location> unlogged(
      TableMetadata metadata, int number, boolean catalogOwned, Instant before) {
    int oldest = number - metadata.previousFiles().size();
    if (oldest <= (catalogOwned ? 0 : 1)) {
      return List.of();
    }
    return entries()
        .filter(entry -> entry.catalogOwned() == catalogOwned && entry.number() < oldest)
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
        .anyMatch(entry -> !Objects.equals(uuid, uuidIn(entry.location())));
  }

  private @Nullable String uuidIn(Location file) {
    try (InputStream in = storage.stream(file);
        JsonParser json =
            JsonUtil.factory()
                .createParser(file.name().contains(".gz") ? new GZIPInputStream(in) : in)) {
      json.nextToken();
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        json.nextToken();
        if (key.equals("table-uuid")) {
          return json.getText();
        }
        json.skipChildren();
      }
      return null;
    } catch (IOException e) {
      // Whose it is cannot be told, so it counts as another table's.
      return "";
    }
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
