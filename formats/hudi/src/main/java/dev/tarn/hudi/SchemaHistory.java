package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.core.Location;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells whether files from a table's earlier schemas can be read by the present names and types.
 */
final class SchemaHistory {
  private static final Pattern MICROS = Pattern.compile("timestamp-micros");

  private record Column(int id, String type) {}

  private SchemaHistory() {}

  /** Present in a table that evolves on read. */
  static Optional<String> withIds(HudiSnapshot snapshot) {
    return Optional.ofNullable(snapshot.schemaCommit().extra().get(CommitBody.SCHEMA_WITH_IDS))
        .filter(text -> !text.isEmpty());
  }

  /** True as long as columns have only been added, moved, or dropped for good. */
  static boolean matchesByName(HudiSnapshot snapshot) throws IOException {
    Optional<String> latest = withIds(snapshot);
    if (latest.isEmpty()) {
      return true;
    }
    TableFolder table = snapshot.table();
    Location folder = table.meta(".schema");
    // Each of these files repeats all the schemas before it.
    Optional<String> history =
        table.storage().list(folder).stream()
            .filter(name -> name.endsWith(".schemacommit"))
            .max(String::compareTo);
    if (history.isEmpty()) {
      return false;
    }
    Map<String, Column> now = columns(Json.MAPPER.readTree(latest.get()));
    Set<Integer> ids = now.values().stream().map(Column::id).collect(toSet());
    for (JsonNode schema :
        Json.MAPPER.readTree(table.storage().read(folder.resolve(history.get()))).path("schemas")) {
      for (Map.Entry<String, Column> then : columns(schema).entrySet()) {
        boolean dropped = !now.containsKey(then.getKey()) && !ids.contains(then.getValue().id());
        if (!dropped && !then.getValue().equals(now.get(then.getKey()))) {
          return false;
        }
      }
    }
    return true;
  }

  private static Map<String, Column> columns(JsonNode schema) {
    Map<String, Column> columns = new HashMap<>();
    collect("", -1, schema, columns);
    return columns;
  }

  private static void collect(String path, int id, JsonNode type, Map<String, Column> columns) {
    columns.put(path, new Column(id, (type.isObject() ? type.path("type") : type).asText()));
    for (JsonNode field : type.path("fields")) {
      collect(
          path + "." + field.path("name").asText(),
          field.path("id").asInt(),
          field.path("type"),
          columns);
    }
    for (String part : List.of("element", "key", "value")) {
      if (type.has(part)) {
        collect(path + "." + part, type.path(part + "_id").asInt(), type.path(part), columns);
      }
    }
  }

  /** Some releases before 1.1 called milliseconds microseconds, in the schema and in the files. */
  static boolean mislabelledTimes(HudiSnapshot snapshot) throws IOException {
    String schema = snapshot.avro().toString();
    if (!schema.contains("timestamp-millis")
        || snapshot.config().is(TableConfig.INITIAL_VERSION, "9")) {
      return false;
    }
    long now = MICROS.matcher(schema).results().count();
    Timeline history = snapshot.cut().timeline().withArchive();
    for (Event commit : history.commits()) {
      if (MICROS.matcher(new String(history.body(commit), UTF_8)).results().count() > now) {
        return true;
      }
    }
    return false;
  }
}
