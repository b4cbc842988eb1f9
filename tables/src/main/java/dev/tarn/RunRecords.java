package dev.tarn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.MaintenanceRun.Outcome;
import dev.tarn.MaintenanceRun.TableResult;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** The newest runs of maintenance, one JSON file each, so that processes need not take turns. */
final class RunRecords {
  /** Rises only when a reader of this version would misread a record; new keys do not count. */
  private static final int VERSION = 1;

  private static final int RUNS_KEPT = 200;
  private static final int TABLES_KEPT = 1_000;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Storage storage = new Storage();
  private final Location folder;

  RunRecords(Path home) {
    folder = Location.of(home.resolve("maintenance"));
  }

  /** Ids sort by time. */
  static String newId(Instant start) {
    return String.format(
        Locale.ROOT,
        "%013d-%06x",
        start.toEpochMilli(),
        ThreadLocalRandom.current().nextInt(1 << 24));
  }

  void add(MaintenanceRun run) {
    try {
      storage.put(
          folder.resolve(run.id() + ".json"), JSON.writeValueAsBytes(json(run, TABLES_KEPT)));
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "recording the run in " + folder, e);
    }
    newestFirst().skip(RUNS_KEPT).forEach(storage::delete);
  }

  /** Leaves out what is damaged, or of a later version. */
  List<MaintenanceRun> newest(int limit) {
    return newestFirst().flatMap(file -> read(file).stream()).limit(Math.max(0, limit)).toList();
  }

  private Stream<Location> newestFirst() {
    return storage.list(folder).stream()
        .filter(name -> name.matches("\\d{13}-\\p{XDigit}{6}\\.json"))
        .sorted(Comparator.reverseOrder())
        .map(folder::resolve);
  }

  static ObjectNode json(MaintenanceRun run, int tableLimit) {
    ObjectNode json =
        JSON.createObjectNode()
            .put("format_version", VERSION)
            .put("id", run.id())
            .put("started", run.started().toString())
            .put("finished", run.finished().toString())
            .put("scope", run.scope())
            .put("dry_run", run.dryRun())
            .put("rewritten_bytes", run.rewrittenBytes())
            .put("vacuumed_bytes", run.vacuumedBytes())
            .put("failed", run.count(Outcome.FAILED))
            .put("table_count", run.outcomes().values().stream().mapToInt(count -> count).sum());
    ObjectNode outcomes = json.putObject("outcomes");
    Arrays.stream(Outcome.values())
        .forEach(outcome -> outcomes.put(outcome.id(), run.count(outcome)));
    ArrayNode tables = json.putArray("tables");
    run.tables().stream()
        .limit(tableLimit)
        .forEach(
            table ->
                tables
                    .addObject()
                    .put("table", table.table())
                    .put("outcome", table.outcome().id())
                    .put("message", table.message())
                    .put("gain_per_byte", table.gainPerByte())
                    .put("rewritten_files", table.rewrittenFiles())
                    .put("rewritten_bytes", table.rewrittenBytes())
                    .put("added_files", table.addedFiles())
                    .put("vacuumed_files", table.vacuumedFiles())
                    .put("vacuumed_bytes", table.vacuumedBytes())
                    .put("millis", table.took().toMillis()));
    return json;
  }

  private Optional<MaintenanceRun> read(Location file) {
    try {
      JsonNode json = JSON.readTree(storage.read(file));
      if (json.path("format_version").asInt() != VERSION) {
        return Optional.empty();
      }
      Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
      Arrays.stream(Outcome.values())
          .forEach(
              outcome -> outcomes.put(outcome, json.path("outcomes").path(outcome.id()).asInt()));
      return Optional.of(
          new MaintenanceRun(
              json.path("id").asText(),
              Instant.parse(json.path("started").asText()),
              Instant.parse(json.path("finished").asText()),
              json.path("scope").asText(),
              json.path("dry_run").asBoolean(),
              json.path("rewritten_bytes").asLong(),
              json.path("vacuumed_bytes").asLong(),
              outcomes,
              json.path("tables").valueStream().map(RunRecords::table).toList()));
    } catch (IOException | DateTimeException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static TableResult table(JsonNode json) {
    return new TableResult(
        json.path("table").asText(),
        Outcome.valueOf(json.path("outcome").asText().toUpperCase(Locale.ROOT)),
        json.path("message").asText(),
        json.path("gain_per_byte").asDouble(),
        json.path("rewritten_files").asInt(),
        json.path("rewritten_bytes").asLong(),
        json.path("added_files").asInt(),
        json.path("vacuumed_files").asInt(),
        json.path("vacuumed_bytes").asLong(),
        Duration.ofMillis(json.path("millis").asLong()));
  }
}
