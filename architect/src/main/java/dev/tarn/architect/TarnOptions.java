package dev.tarn.architect;

import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.layout.BucketIndex;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A target as Tarn's connector, and Tarn itself, are told about it. */
final class TarnOptions {
  private TarnOptions() {}

  /**
   * @param catalog its address, unless the job is to take that of its environment
   */
  static Map<String, String> of(Target target, Optional<String> catalog) {
    Map<String, String> options = new LinkedHashMap<>();
    options.put("connector", "tarn");
    target.location.ifPresent(address -> options.put("path", address));
    target.table.ifPresent(name -> options.put("table", name.brief()));
    target.table.flatMap(name -> catalog).ifPresent(address -> options.put("catalog", address));
    options.put("table-format", target.format.orElseThrow().id());
    options.put("write-mode", Section.word(target.writes.orElseThrow()));
    if (target.is(Target.Writes.APPEND) && !target.key.isEmpty()) {
      options.put("key", Names.join(Keys.names(target.key)));
    }
    target.eventTime.ifPresent(column -> options.put("event-time", column.toString()));
    if (target.is(Target.Lifecycle.NEW)) {
      Layouts.lists(target.layout)
          .forEach(
              (field, parts) -> options.put(field.replace('_', '-'), String.join(", ", parts)));
      target.layout.bucketIndex().ifPresent(index -> options.put("bucket-index", index.toString()));
      target.fileSize.ifPresent(
          size -> options.put("target-file-size", Long.toString(size.bytes())));
      target
          .definition()
          .properties()
          .forEach((name, value) -> options.put("property." + name, value));
    }
    return options;
  }

  static void create(Tarn tarn, Target target) {
    TableDefinition table = target.definition();
    Layout layout = table.layout();
    TableOptions options =
        new TableOptions()
            .format(target.format.orElseThrow())
            .key(texts(table.key()))
            .partitionKey(texts(layout.partitionKey()))
            .partitionedBy(texts(layout.partitionedBy()))
            .clusteredBy(texts(layout.clusteredBy()))
            .zorderBy(texts(layout.zorderBy()))
            .sortOrder(texts(layout.sortOrder()));
    layout.bucketIndex().map(BucketIndex::toString).ifPresent(options::bucketIndex);
    table.eventTime().ifPresent(options::eventTime);
    table.targetFileSize().ifPresent(options::targetFileSize);
    table.properties().forEach(options::property);
    tarn.create(
        target.location.orElseGet(() -> target.table.orElseThrow().brief()),
        table.schema(),
        options);
  }

  private static String[] texts(List<?> parts) {
    return parts.stream().map(Object::toString).toArray(String[]::new);
  }
}
