package dev.tarn.architect;

import dev.tarn.core.Faults;
import dev.tarn.core.Format;
import dev.tarn.format.TableFormat;
import dev.tarn.layout.BucketIndex;
import dev.tarn.layout.Layout;
import dev.tarn.layout.LayoutRules;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.SortField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts a target's layout to the rules that every other way of making a table uses. */
final class Layouts {
  static final List<String> BUCKET_FIELDS = List.of("field", "num_buckets");

  private static final Pattern FLAG = Pattern.compile("--([a-z]+(?:-[a-z]+)*)");

  private Layouts() {}

  /** A partition field of a column that does not exist is reported here, and left out. */
  static Layout read(Section at, List<Column> columns) {
    return new Layout(
        Keys.names(Keys.named(at, "partition_key", columns, Code.PARTITION_FIELD_MISSING)),
        parsed(at, "partitioned_by", PartitionField::parse).stream()
            .flatMap(
                field ->
                    Keys.find(
                        at, "partitioned_by", field.column(), columns, Code.PARTITION_FIELD_MISSING)
                        .map(column -> field.withColumn(column.name()))
                        .stream())
            .toList(),
        parsed(at, "clustered_by", text -> spelled(columns, Names.unquote(text))),
        parsed(at, "zorder_by", text -> spelled(columns, Names.unquote(text))),
        parsed(at, "sort_order", SortField::parse).stream()
            .map(field -> field.withColumn(spelled(columns, field.column())))
            .toList(),
        at.has("bucket_index")
            ? buckets(at.section("bucket_index").allowing(BUCKET_FIELDS), columns)
            : Optional.empty());
  }

  private static String spelled(List<Column> columns, String name) {
    return Column.find(columns, name).map(Column::name).orElse(name);
  }

  private static <T> List<T> parsed(Section at, String field, Function<String, T> parser) {
    Faults faults = new Faults();
    List<T> parts = faults.parse(at.texts(field).stream().map(Node.Text::text).toList(), parser);
    faults.messages().forEach(fault -> report(at, field, fault));
    return parts;
  }

  private static Optional<BucketIndex> buckets(Section at, List<Column> columns) {
    BUCKET_FIELDS.forEach(
        field ->
            at.require(
                field,
                Code.LOAD_BEARING_VALUE_REQUIRED,
                "Write bucket_index: {field: id, num_buckets: 16}."));
    Optional<Long> count = at.count("num_buckets", Integer.MAX_VALUE);
    return at.text("field")
        .flatMap(
            field ->
                count.map(
                    n -> new BucketIndex(spelled(columns, Names.unquote(field)), n.intValue())));
  }

  static void check(Target target, Format format, TableFormat adapter) {
    TableDefinition asked = target.definition();
    Schema schema = asked.schema().map(field -> field.withType(adapter.storableType(field.type())));
    if (target.isStock(Format.HUDI)) {
      // Hudi's own sink takes TIME, which Tarn's does not.
      schema =
          schema.map(
              field ->
                  field.type().isIcebergOnly() ? field.withType(DataType.Primitive.STRING) : field);
    }
    Faults faults = new Faults();
    LayoutRules rules = new LayoutRules(format, schema, adapter::storableName, faults);
    TableDefinition resolved = rules.resolve(asked.withSchema(schema));
    rules.checkDerivedColumns(resolved.layout());
    if (faults.isEmpty()
        && target.is(Target.Connector.TARN)
        && !target.is(Target.Lifecycle.EXISTING)) {
      // Names have findings of their own.
      adapter.check(resolved, Optional.empty()).stream()
          .filter(
              fault ->
                  !fault.startsWith("Hudi reserves names")
                      && !fault.startsWith("Hudi cannot store the name"))
          .forEach(faults::add);
    }
    faults.messages().stream()
        .map(
            fault ->
                target.at.has("ordering") ? fault.replace("--event-time", "--ordering") : fault)
        .forEach(fault -> report(target.at, fieldOf(target, fault), fault));
  }

  private static String fieldOf(Target target, String fault) {
    return Stream.concat(
            FLAG.matcher(fault).results().map(flag -> flag.group(1).replace('-', '_')),
            Stream.of(
                fault.contains("file size")
                    ? "target_file_size"
                    : fault.contains("cluster") ? "clustered_by" : "",
                fault.matches("(?is).*(partition|transform|\\w\\().*")
                    ? target.partitionField()
                    : ""))
        .filter(target.at::has)
        .findFirst()
        .orElse("columns");
  }

  /** The rules speak of flags, in a sentence of cause and then the fix. */
  private static void report(Section at, String field, String fault) {
    String text = inFields(fault).replaceAll("(\\w+) \\(\\1\\)", "$1");
    int end = text.indexOf(". ");
    at.report(
        Code.LAYOUT_INVALID,
        field,
        end < 0 ? text : text.substring(0, end + 1),
        end < 0 ? "Change " + field + "." : text.substring(end + 2));
  }

  private static String inFields(String text) {
    return FLAG.matcher(text).replaceAll(flag -> flag.group(1).replace('-', '_'));
  }

  /** A layout as the lines of a design; empty for none. */
  static List<String> lines(Layout layout) {
    List<String> lines = new ArrayList<>();
    lists(layout).forEach((field, parts) -> lines.add(field + ": " + Yaml.list(parts)));
    layout
        .bucketIndex()
        .ifPresent(
            index ->
                lines.add(
                    "bucket_index: {field: "
                        + Yaml.text(Names.quote(index.field()))
                        + ", num_buckets: "
                        + index.buckets()
                        + "}"));
    return lines;
  }

  /** The layout's lists that are in use, under their fields' names. */
  static Map<String, List<String>> lists(Layout layout) {
    Map<String, List<String>> lists = new LinkedHashMap<>();
    lists.put("partition_key", layout.partitionKey().stream().map(Names::quote).toList());
    lists.put(
        "partitioned_by", layout.partitionedBy().stream().map(PartitionField::toString).toList());
    lists.put("clustered_by", layout.clusteredBy().stream().map(Names::quote).toList());
    lists.put("zorder_by", layout.zorderBy().stream().map(Names::quote).toList());
    lists.put("sort_order", layout.sortOrder().stream().map(SortField::toString).toList());
    lists.values().removeIf(List::isEmpty);
    return lists;
  }
}
