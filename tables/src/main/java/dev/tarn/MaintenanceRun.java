package dev.tarn;

import dev.tarn.schema.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What one run of {@link Tarn#maintain} did.
 *
 * @param scope the folder or schema, or {@code catalog}
 * @param outcomes how many tables ended in each way
 * @param tables failures first, then work, by its gain. A stored run keeps the first 1,000.
 */
public record MaintenanceRun(
    String id,
    Instant started,
    Instant finished,
    String scope,
    boolean dryRun,
    long rewrittenBytes,
    long vacuumedBytes,
    Map<Outcome, Integer> outcomes,
    List<TableResult> tables) {

  /** How a table's turn ended. Any table but a busy one may have been vacuumed besides. */
  public enum Outcome {
    FAILED,
    OPTIMIZED,
    /** In a dry run: it would be optimized. */
    PLANNED,
    /** It has work that did not fit the budget. */
    DEFERRED,
    /** Another maintainer is at work on it. */
    BUSY,
    /** It has opted out, or Tarn cannot safely change it. */
    SKIPPED,
    /** No file needs rewriting. */
    HEALTHY;

    /** The name in JSON and metrics. */
    public String id() {
      return Names.fold(name());
    }
  }

  /**
   * One table's turn.
   *
   * @param gainPerByte the bytes that a read of the table is spared, for each byte rewritten
   */
  public record TableResult(
      String table,
      Outcome outcome,
      String message,
      double gainPerByte,
      int rewrittenFiles,
      long rewrittenBytes,
      int addedFiles,
      int vacuumedFiles,
      long vacuumedBytes,
      Duration took) {}

  public int count(Outcome outcome) {
    return outcomes.getOrDefault(outcome, 0);
  }

  /** The run as the command line prints it and the server sends it. */
  public String toJson() {
    return RunRecords.json(this, tables.size()).toString();
  }
}
