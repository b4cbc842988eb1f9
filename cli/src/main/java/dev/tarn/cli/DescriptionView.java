package dev.tarn.cli;

import static java.util.stream.Collectors.joining;

import dev.tarn.Description;
import dev.tarn.Health;
import dev.tarn.core.ByteSize;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Renders a table's description. */
record DescriptionView(Description table) {
  void show(TableCommand command) {
    command.report(json(), () -> print(command));
  }

  private Json json() {
    TableDefinition definition = table.definition();
    Health health = table.health();
    return new Json()
        .with("format", table.format().id())
        .with("location", table.location())
        .with("name", table.name())
        .with("version", table.version())
        .with("rows", table.rows())
        .with("rows_exact", table.rowsExact())
        .with("uncounted_files", table.uncountedFiles())
        .with("files", table.files())
        .with("bytes", table.bytes())
        .with(
            "columns",
            definition.schema().fields().stream()
                .map(
                    field ->
                        new Json()
                            .with("name", field.name())
                            .with("type", field.type())
                            .with("nullable", field.nullable()))
                .toList())
        .with("layout", layout(definition.layout()))
        .with("past_partition_specs", table.pastPartitioning())
        .with("key", definition.key())
        .with("event_time", definition.eventTime())
        .with("target_file_size", definition.fileSize().bytes())
        .with("properties", definition.properties())
        .with("unsupported", table.unsupported())
        .with(
            "health",
            new Json()
                .with("partitions", health.partitions())
                .with("small_files", health.smallFiles())
                .with("old_layout_files", health.oldLayoutFiles())
                .with("files_with_deletes", health.filesWithDeletes())
                .with("deleted_rows", health.deletedRows())
                .with("files_after_optimize", health.filesAfterOptimize())
                .with(
                    "overlap",
                    health.overlap().stream()
                        .map(
                            each ->
                                new Json()
                                    .with("column", each.column())
                                    .with("read_share", each.share())
                                    .with("read_share_after_optimize", each.shareAfterOptimize()))
                        .toList()));
  }

  static Map<String, Object> layout(Layout layout) {
    Map<String, Object> parts = new LinkedHashMap<>();
    parts.put("partition_key", layout.partitionKey());
    parts.put("partitioned_by", layout.partitionedBy());
    parts.put("clustered_by", layout.clusteredBy());
    parts.put("zorder_by", layout.zorderBy());
    parts.put("column_weights", layout.columnWeights());
    parts.put("sort_order", layout.sortOrder());
    parts.values().removeIf(List.of()::equals);
    layout
        .bucketIndex()
        .ifPresent(
            index ->
                parts.put(
                    "bucket_index",
                    new Json().with("field", index.field()).with("num_buckets", index.buckets())));
    return parts;
  }

  private void print(TableCommand out) {
    TableDefinition definition = table.definition();
    out.say(
        table.format().title()
            + " table at "
            + table.location()
            + ", "
            + Words.version(table.version()));
    out.say(
        rows()
            + " in "
            + Words.count(table.files(), "file")
            + " ("
            + new ByteSize(table.bytes())
            + ")");
    out.say("");
    Grid columns = new Grid(out.terminal(), List.of("column", "type"));
    definition
        .schema()
        .fields()
        .forEach(
            field ->
                columns.add(
                    List.of(field.name(), field.type() + (field.nullable() ? "" : " not null"))));
    columns.finish();
    out.say("");
    out.say("Name:       " + table.name());
    out.say("Layout:     " + definition.layout());
    table
        .pastPartitioning()
        .forEach(
            fields ->
                out.say(
                    "Earlier:    "
                        + (fields.isEmpty()
                            ? "not partitioned"
                            : "partitioned by "
                                + fields.stream().map(Object::toString).collect(joining(", ")))));
    if (!definition.key().isEmpty()) {
      out.say("Key:        " + Names.join(definition.key()));
    }
    definition.eventTime().ifPresent(column -> out.say("Event time: " + column));
    out.say("File size:  " + definition.fileSize());
    table.unsupported().forEach(feature -> out.say("Limited by: " + feature));
    if (table.files() > 0) {
      printHealth(out, table.health());
    }
    if (!definition.properties().isEmpty()) {
      out.say("");
      out.say("Properties:");
      definition
          .properties()
          .forEach(
              (name, value) ->
                  out.say(
                      "  "
                          + name
                          + " = "
                          + (value.length() > 120 ? value.substring(0, 117) + "..." : value)));
    }
  }

  private String rows() {
    if (table.uncountedFiles() > 0) {
      return table.rows() == 0
          ? "an unknown number of rows"
          : "at least " + Words.count(table.rows(), "row");
    }
    return (table.rowsExact() ? "" : "about ") + Words.count(table.rows(), "row");
  }

  private void printHealth(TableCommand out, Health health) {
    out.say("");
    out.say("Health:");
    out.say(
        "  "
            + Words.count(health.smallFiles(), "small file")
            + " to merge, in "
            + Words.count(health.partitions(), "partition"));
    if (health.oldLayoutFiles() > 0) {
      out.say(
          "  " + Words.count(health.oldLayoutFiles(), "file") + " under an earlier partitioning");
    }
    out.say(
        "  "
            + Words.count(health.filesWithDeletes(), "file")
            + " with deletes or log files, "
            + Words.count(health.deletedRows(), "deleted row"));
    for (Health.Overlap overlap : health.overlap()) {
      out.say(
          "  a filter on "
              + Names.quote(overlap.column())
              + " opens "
              + Words.percent(overlap.share())
              + " of the rows; about "
              + Words.percent(overlap.shareAfterOptimize())
              + " after a full optimize");
    }
    out.say(
        "  a full optimize would leave about " + Words.count(health.filesAfterOptimize(), "file"));
  }
}
