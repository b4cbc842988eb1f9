package dev.tarn.server.console;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.Description;
import dev.tarn.Health;
import dev.tarn.Table;
import dev.tarn.catalog.Name;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.layout.Layout;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** All that the views show of a table, apart from its files. */
final class OverviewJson {
  private OverviewJson() {}

  static ObjectNode of(Table table, Description about, List<TimelineEntry> timeline) {
    TableDefinition definition = about.definition();
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("title", table.name().map(Name::brief).orElse(about.name()))
            .put("format", about.format().title())
            .put("location", about.location().toString())
            .put("version", about.version().map(Version::id).orElse(null))
            .put("rows", about.rows())
            .put("rowsExact", about.rowsExact())
            .put("uncountedFiles", about.uncountedFiles())
            .put("files", about.files())
            .put("bytes", about.bytes())
            .put("targetFileSize", definition.fileSize().bytes());
    table.name().map(Name::parts).orElse(List.of()).forEach(json.putArray("name")::add);
    about.unsupported().forEach(json.putArray("unsupported")::add);
    ArrayNode columns = json.putArray("columns");
    for (Field field : definition.schema().fields()) {
      columns
          .addObject()
          .put("name", field.name())
          .put("type", field.type().toString())
          .put("nullable", field.nullable());
    }
    ArrayNode properties = json.putArray("properties");
    definition.properties().forEach((name, value) -> properties.addArray().add(name).add(value));
    putLayout(json, about);
    putHealth(json.putObject("health"), about.health());
    putTimeline(json, timeline);
    return json;
  }

  private static void putLayout(ObjectNode json, Description about) {
    TableDefinition definition = about.definition();
    Layout layout = definition.layout();
    ArrayNode parts = json.putArray("layout");
    BiConsumer<String, Stream<?>> add =
        (label, values) -> {
          String text = values.map(Object::toString).collect(joining(", "));
          if (!text.isEmpty()) {
            parts.addArray().add(label).add(text);
          }
        };
    add.accept("Partitioned by", layout.partitions().stream());
    add.accept("Clustered by", layout.clusteredBy().stream().map(Names::quote));
    add.accept("Z-ordered by", layout.zorderBy().stream().map(Names::quote));
    add.accept("Column weights", layout.weights().stream());
    add.accept("Sorted by", layout.sortOrder().stream());
    add.accept("Bucket index", layout.bucketIndex().stream());
    add.accept("Key", definition.key().stream().map(Names::quote));
    add.accept("Event time", definition.eventTime().stream().map(Names::quote));
    about.pastPartitioning().forEach(past -> add.accept("Earlier partitioned by", past.stream()));
    json.put("hasLayout", !layout.equals(Layout.NONE));
    Stream.concat(
            layout.ordering().columns().stream(),
            layout.partitions().stream().map(PartitionField::column))
        .map(Names::quote)
        .distinct()
        .forEach(json.putArray("layoutColumns")::add);
  }

  private static void putHealth(ObjectNode json, Health health) {
    json.put("partitions", health.partitions())
        .put("smallFiles", health.smallFiles())
        .put("oldLayoutFiles", health.oldLayoutFiles())
        .put("filesWithDeletes", health.filesWithDeletes())
        .put("deletedRows", health.deletedRows())
        .put("filesAfterOptimize", health.filesAfterOptimize());
    ArrayNode overlap = json.putArray("overlap");
    for (Health.Overlap each : health.overlap()) {
      overlap
          .addObject()
          .put("column", Names.quote(each.column()))
          .put("share", each.share())
          .put("shareAfterOptimize", each.shareAfterOptimize());
    }
  }

  private static void putTimeline(ObjectNode json, List<TimelineEntry> timeline) {
    ArrayNode entries = json.putArray("timeline");
    for (TimelineEntry entry : timeline) {
      entries
          .addObject()
          .put("id", entry.id().id())
          .put("time", entry.time().toString())
          .put("action", entry.action())
          .put("state", Names.fold(entry.state().name()))
          .put("readable", entry.isCompletedCommit());
    }
  }

  /** Names the two versions that the map offers to put side by side. */
  static void putComparison(ObjectNode json, Rewrite versions, boolean ofOptimize) {
    json.putObject("comparison")
        .put("before", versions.before().id())
        .put("after", versions.after().id())
        .put("ofOptimize", ofOptimize);
  }
}
