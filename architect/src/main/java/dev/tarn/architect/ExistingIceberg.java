package dev.tarn.architect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.Table;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * What matters to a job that knows an Iceberg table by its folder, and is not in its definition.
 */
final class ExistingIceberg {
  private static final Pattern OF_CATALOG = Pattern.compile("\\d+-.*\\.metadata\\.json(\\.gz)?");
  private static final Pattern OF_FOLDER =
      Pattern.compile("v(\\d{1,18})(\\.gz)?\\.metadata\\.json(\\.gz)?");

  private ExistingIceberg() {}

  /** Returns the table's definition, with the key that the target's connector would go by. */
  static TableDefinition check(Target target, Table table, Storage storage) {
    TableDefinition stored = table.definition();
    Location folder = table.location().resolve("metadata");
    List<String> names = storage.list(folder);
    if (names.stream().anyMatch(OF_CATALOG.asMatchPredicate())) {
      target.at.report(
          Code.EXTERNAL_CATALOG_REVIEW,
          "location",
          "This Iceberg table commits through a catalog, and a job that knows only its folder would start a second history.",
          "If that catalog is Tarn's, give the table's name as table, with connector: tarn.");
      return stored;
    }
    Optional<String> newest =
        names.stream()
            .map(OF_FOLDER::matcher)
            .filter(Matcher::matches)
            .max(Comparator.comparingLong(name -> Long.parseLong(name.group(1))))
            .map(Matcher::group);
    if (newest.isEmpty() || !target.is(Target.Connector.STOCK)) {
      return stored;
    }
    JsonNode metadata = read(storage, folder.resolve(newest.get()));
    if (target.is(Target.Writes.UPSERT) && metadata.path("format-version").asInt() < 2) {
      target.at.report(
          Code.EXISTING_TABLE_PROPERTY_CONFLICT,
          "writes",
          "The table has format version 1, which cannot hold the deletes of Iceberg's upsert.",
          "Upgrade it with 'tarn alter --property format-version=2'.");
    }
    List<String> identifiers = identifiers(metadata, stored.schema());
    if (identifiers.isEmpty()) {
      return stored;
    } else if (target.is(Target.Writes.APPEND)) {
      target.at.report(
          Code.APPEND_KEY_NOT_UNIQUE,
          "writes",
          "The table has identifier fields, so within a checkpoint Iceberg's sink would drop all but the last appended row of a key.",
          "Write writes: upsert, or use connector: tarn.");
    }
    return stored.withKey(identifiers);
  }

  private static List<String> identifiers(JsonNode metadata, Schema columns) {
    Set<Integer> ids = new HashSet<>();
    for (JsonNode schema : metadata.path("schemas")) {
      if (schema.path("schema-id").equals(metadata.path("current-schema-id"))) {
        schema.path("identifier-field-ids").forEach(id -> ids.add(id.asInt()));
      }
    }
    return columns.leaves().values().stream()
        .filter(field -> ids.contains(field.id()))
        .map(Field::name)
        .toList();
  }

  private static JsonNode read(Storage storage, Location file) {
    try (InputStream raw = storage.stream(file);
        InputStream in = file.name().contains(".gz") ? new GZIPInputStream(raw) : raw) {
      return new ObjectMapper().readTree(in);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "reading " + file, e);
    }
  }
}
