package dev.tarn.architect;

import dev.tarn.Table;
import dev.tarn.architect.ColumnType.Kind;
import dev.tarn.core.TimelineEntry;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a Hudi table stores that a sink would override, or be overridden by, without a word. */
final class ExistingHudi {
  static final String TABLE_TYPE = "hoodie.table.type";

  private static final String OTHERWISE = "Use connector: tarn, or write to a new table.";
  private static final Pattern MILLISECONDS = Pattern.compile("the type (local-)?timestamp-millis");

  private ExistingHudi() {}

  static Target.TableType type(TableDefinition table) {
    return Target.TableType.MERGE_ON_READ
            .name()
            .equalsIgnoreCase(table.properties().get(TABLE_TYPE))
        ? Target.TableType.MERGE_ON_READ
        : Target.TableType.COPY_ON_WRITE;
  }

  static void check(Target target, Table table, TableDefinition stored) {
    if (target.tableType.isPresent() && !target.is(type(stored))) {
      String type = Section.word(type(stored));
      target.at.report(
          Code.EXISTING_TABLE_PROPERTY_CONFLICT,
          "table_type",
          "The table is " + type + ", and keeps that type whatever a job says.",
          "Write table_type: " + type + ", or write to a new table.");
    }
    if (target.is(Target.Connector.STOCK)) {
      state(target, table, stored.properties());
      spelling(target, stored.properties());
    }
  }

  private static void state(Target target, Table table, Map<String, String> properties) {
    Section at = target.at;
    String version = properties.getOrDefault("hoodie.table.version", "0");
    if (!version.equals("9")) {
      at.report(
          Code.EXISTING_TABLE_VERSION_UNVERIFIED,
          "location",
          "The table has version "
              + version
              + ", which Hudi's sink would upgrade to 9, shutting older readers out.",
          OTHERWISE);
    }
    if (target.is(Target.Writes.UPSERT)
        && "COMMIT_TIME_ORDERING".equals(properties.get("hoodie.record.merge.mode"))) {
      at.report(
          Code.EXISTING_TABLE_PROPERTY_CONFLICT,
          "writes",
          "In this table the last row to be written wins, whatever the ordering.",
          "Write to a new table.");
    }
    table.timeline().stream()
        .filter(
            entry ->
                entry.state() != TimelineEntry.State.COMPLETED
                    && !entry.action().equals("compaction"))
        .findFirst()
        .ifPresent(
            entry ->
                at.report(
                    Code.EXISTING_TIMELINE_UNRESOLVED,
                    "location",
                    "The "
                        + entry.action()
                        + " "
                        + entry.id()
                        + " has not finished, and Hudi's sink would roll it back.",
                    "Stop its writer, and let it finish or be rolled back; 'tarn timeline' shows it."));
    List<String> features = table.describe().unsupported();
    features.stream()
        .filter(feature -> !MILLISECONDS.matcher(feature).matches())
        .forEach(
            feature ->
                at.report(
                    Code.EXISTING_TABLE_PROPERTY_UNVERIFIED,
                    "location",
                    "The table uses " + feature + ", which has not been verified with Hudi's sink.",
                    "Write to a new table, or keep the job that made this one."));
    for (Column column : target.columns) {
      boolean millis =
          features.contains(
              "the type " + (column.is(Kind.TIMESTAMP) ? "" : "local-") + "timestamp-millis");
      if (column.is(Kind.TIMESTAMP, Kind.TIMESTAMP_LTZ)
          && millis != column.is(type -> type.size() <= 3)) {
        column.report(
            at,
            Code.EXISTING_SCHEMA_CONFLICT,
            "would be written in another unit than the table's "
                + (millis ? "milliseconds." : "microseconds."),
            "Give it a precision of " + (millis ? "3." : "6."));
      }
    }
  }

  /** Engines agree on the text of strings and integers only. */
  private static void spelling(Target target, Map<String, String> properties) {
    boolean madeElsewhere =
        !properties.getOrDefault("hoodie.table.keygenerator.type", "").endsWith("_AVRO");
    Stream.concat(
            madeElsewhere ? target.key.stream() : Stream.empty(),
            target.partitionColumns().stream())
        .filter(
            column ->
                column.is(
                    type ->
                        !type.inTarn().isInteger() && type.inTarn() != DataType.Primitive.STRING))
        .forEach(
            column ->
                column.report(
                    target.at,
                    Code.EXISTING_ENGINE_TAKEOVER_UNVERIFIED,
                    "goes into keys or folder names, where Hudi's sink may spell it unlike the engine that made the table.",
                    OTHERWISE));
  }
}
