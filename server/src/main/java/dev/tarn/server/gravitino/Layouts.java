package dev.tarn.server.gravitino;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.Alteration;
import dev.tarn.TableOptions;
import dev.tarn.catalog.remote.Encoding;
import dev.tarn.catalog.remote.Members;
import dev.tarn.core.ByteSize;
import dev.tarn.format.TarnProperties;
import dev.tarn.layout.BucketIndex;
import dev.tarn.layout.Layout;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.SortField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.layout.Transform;
import dev.tarn.schema.Names;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Layouts in Gravitino's terms. What it has no place for goes by properties, which have the names
 * and take the values of the command line's flags.
 */
final class Layouts {
  static final String PARTITIONED_BY = "tarn.partitioned-by";
  static final String CLUSTERED_BY = "tarn.clustered-by";
  static final String ZORDER_BY = "tarn.zorder-by";
  static final String EVENT_TIME = "tarn.event-time";
  static final String TARGET_FILE_SIZE = "tarn.target-file-size";

  private Layouts() {}

  /** Only translates: the layout rules judge it, as they do the flags. */
  static void read(Members table, TableOptions options) {
    List<Members> partitioning = table.objects("partitioning");
    if (partitioning.stream()
        .allMatch(field -> field.text("strategy").equalsIgnoreCase("identity"))) {
      options.partitionKey(partitioning.stream().map(Layouts::column).toArray(String[]::new));
    } else {
      options.partitionedBy(partitioning.stream().map(Layouts::partition).toArray(String[]::new));
    }
    options.sortOrder(
        table.objects("sortOrders").stream().map(Layouts::sort).toArray(String[]::new));
    table.optionalObject("distribution").ifPresent(spread -> distribution(spread, options));
    List<Members> indexes = table.objects("indexes");
    for (Members index : indexes) {
      if (indexes.size() > 1 || !index.text("indexType").equalsIgnoreCase("PRIMARY_KEY")) {
        throw Errors.unsupported("a table's only index is its key. Give one PRIMARY_KEY, or none.");
      }
      options.key(
          index.textLists("fieldNames").stream().map(Layouts::topLevel).toArray(String[]::new));
    }
  }

  /** A property of a new table: a part of its layout, or one of its format's own. */
  static void set(TableOptions options, String property, String value) {
    switch (property) {
      case PARTITIONED_BY -> options.partitionedBy(Names.split(value).toArray(String[]::new));
      case CLUSTERED_BY -> options.clusteredBy(names(value));
      case ZORDER_BY -> options.zorderBy(names(value));
      case EVENT_TIME -> options.eventTime(Names.unquote(value));
      case TARGET_FILE_SIZE -> options.targetFileSize(ByteSize.parse(value));
      default -> options.property(property, value);
    }
  }

  static void set(Alteration alteration, String property, String value) {
    switch (property) {
      case CLUSTERED_BY -> alteration.clusteredBy(names(value));
      case ZORDER_BY -> alteration.zorderBy(names(value));
      case TARGET_FILE_SIZE -> alteration.targetFileSize(ByteSize.parse(value));
      default -> alteration.property(property, value);
    }
  }

  static Map<String, String> properties(TableDefinition table) {
    Layout layout = table.layout();
    Map<String, String> properties = new TreeMap<>();
    if (!layout.partitionedBy().isEmpty()) {
      properties.put(
          PARTITIONED_BY,
          layout.partitionedBy().stream().map(Object::toString).collect(joining(",")));
    }
    TarnProperties.putNames(properties, CLUSTERED_BY, layout.clusteredBy());
    TarnProperties.putNames(properties, ZORDER_BY, layout.zorderBy());
    TarnProperties.putNames(properties, EVENT_TIME, table.eventTime().stream().toList());
    table
        .targetFileSize()
        .ifPresent(size -> properties.put(TARGET_FILE_SIZE, Long.toString(size.bytes())));
    return properties;
  }

  static ObjectNode json(TableDefinition table) {
    Layout layout = table.layout();
    ObjectNode json = Encoding.object();
    json.set("partitioning", Encoding.array(layout.partitions(), Layouts::json));
    json.set("sortOrders", Encoding.array(layout.sortOrder(), Layouts::json));
    Optional<BucketIndex> buckets = layout.bucketIndex();
    json.putObject("distribution")
        .put("strategy", buckets.isPresent() ? "hash" : "none")
        .put("number", buckets.map(BucketIndex::buckets).orElse(0))
        .set("funcArgs", Encoding.array(buckets.stream().toList(), index -> field(index.field())));
    ArrayNode indexes = json.putArray("indexes");
    if (!table.key().isEmpty()) {
      indexes
          .addObject()
          .put("indexType", "PRIMARY_KEY")
          .put("name", "PRIMARY")
          .set("fieldNames", Encoding.array(table.key(), Layouts::path));
    }
    return json;
  }

  private static String partition(Members field) {
    String strategy = field.text("strategy").toLowerCase(Locale.ROOT);
    return switch (strategy) {
      case "identity", "year", "month", "day", "hour" -> strategy + "(" + quoted(field) + ")";
      case "truncate" -> "truncate(" + field.number("width") + "," + quoted(field) + ")";
      case "bucket" ->
          field.textLists("fieldNames").stream()
              .map(path -> "," + Names.quote(topLevel(path)))
              .collect(joining("", "bucket(" + field.number("numBuckets"), ")"));
      case "function" ->
          field.objects("funcArgs").stream()
              .map(Layouts::argument)
              .collect(joining(",", Names.quote(field.text("funcName")) + "(", ")"));
      case "list", "range" ->
          throw Errors.unsupported(
              "no table format has "
                  + strategy
                  + " partitions. Use identity, a time, bucket or truncate.");
      default -> throw Members.wrong("strategy", "one of Gravitino's ways to partition");
    };
  }

  private static String argument(Members expression) {
    if (!expression.text("type").equalsIgnoreCase("literal")) {
      return Names.quote(term(expression));
    } else if (!expression.text("value").matches("-?\\d+")) {
      throw Members.wrong("value", "a whole number");
    }
    return expression.text("value");
  }

  private static String sort(Members order) {
    String text = Names.quote(term(order.object("sortTerm")));
    if (order.optional("direction").isPresent()) {
      text += " " + order.choice("direction", SortField.Direction.class).name();
    }
    return text
        + switch (order.optionalText("nullOrdering").orElse("").toLowerCase(Locale.ROOT)) {
          case "" -> "";
          case "nulls_first" -> " nulls first";
          case "nulls_last" -> " nulls last";
          default -> throw Members.wrong("nullOrdering", "nulls_first or nulls_last");
        };
  }

  private static void distribution(Members spread, TableOptions options) {
    String strategy = spread.optionalText("strategy").orElse("hash").toLowerCase(Locale.ROOT);
    List<Members> fields = spread.objects("funcArgs");
    if (strategy.equals("hash") && fields.size() == 1) {
      options.bucketIndex(Names.quote(term(fields.get(0))) + ":" + spread.number("number"));
    } else if (strategy.equals("even") || !fields.isEmpty()) {
      throw Errors.unsupported(
          "the only distribution is a hash of one column, which is Hudi's bucket index. Leave it out, or partition by bucket.");
    } else if (strategy.equals("hash") || strategy.equals("range")) {
      // Without columns, it is how Gravitino spells this property of Iceberg's.
      options.property("write.distribution-mode", strategy);
    } else if (!strategy.equals("none")) {
      throw Members.wrong("strategy", "none, hash, range or even");
    }
  }

  private static String term(Members expression) {
    if (!expression.text("type").equalsIgnoreCase("field")) {
      throw Errors.unsupported("a layout takes columns, not expressions. Give a field.");
    }
    return column(expression);
  }

  private static String quoted(Members holder) {
    return Names.quote(column(holder));
  }

  private static String column(Members holder) {
    return topLevel(holder.texts("fieldName"));
  }

  private static String topLevel(List<String> path) {
    if (path.size() != 1) {
      throw Errors.invalid("a layout takes top-level columns. Give a fieldName of one part.");
    }
    return path.get(0);
  }

  private static String[] names(String text) {
    return Names.parseList(text).toArray(String[]::new);
  }

  private static ObjectNode json(PartitionField field) {
    ObjectNode json = Encoding.object();
    JsonNode path = path(field.column());
    if (field.transform() instanceof Transform.Bucket bucket) {
      json.put("strategy", "bucket")
          .put("numBuckets", bucket.count())
          .putArray("fieldNames")
          .add(path);
      return json;
    } else if (field.transform() instanceof Transform.Truncate truncate) {
      return json.put("strategy", "truncate").put("width", truncate.width()).set("fieldName", path);
    }
    String word = field.isIdentity() ? "identity" : field.call().split("\\(", 2)[0];
    if (word.matches("identity|year|month|day|hour")) {
      return json.put("strategy", word).set("fieldName", path);
    }
    json.put("strategy", "function")
        .put("funcName", word)
        .putArray("funcArgs")
        .add(field(field.column()));
    return json;
  }

  private static ObjectNode json(SortField order) {
    return Encoding.object()
        .put("direction", order.direction().name().toLowerCase(Locale.ROOT))
        .put("nullOrdering", "nulls_" + order.nulls().name().toLowerCase(Locale.ROOT))
        .set("sortTerm", field(order.column()));
  }

  private static ObjectNode field(String column) {
    return Encoding.object().put("type", "field").set("fieldName", path(column));
  }

  private static JsonNode path(String column) {
    return Encoding.texts(List.of(column));
  }
}
