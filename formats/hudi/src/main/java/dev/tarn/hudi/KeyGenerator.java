package dev.tarn.hudi;

import dev.tarn.format.MetaColumn;
import dev.tarn.schema.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How a table makes record keys and partition paths from a row. */
enum KeyGenerator {
  SIMPLE,
  COMPLEX,
  NON_PARTITION,
  /** One way for each partition column; here, each of them the column's plain value. */
  CUSTOM,
  /** Formats times or runs a user's class, neither of which Tarn can repeat. */
  OTHER;

  /** The one that Spark infers, so that it needs no option to agree. */
  static KeyGenerator inferred(int keyColumns, int partitionColumns) {
    if (partitionColumns == 0) {
      return NON_PARTITION;
    }
    return partitionColumns == 1 && keyColumns <= 1 ? SIMPLE : COMPLEX;
  }

  static KeyGenerator of(TableConfig config) {
    String name = config.get(TableConfig.KEY_GENERATOR);
    if (name.isEmpty()) {
      name = config.get(TableConfig.KEY_GENERATOR_CLASS);
    }
    return switch (name.replaceAll(
        "^org\\.apache\\.hudi\\.keygen\\.|(_AVRO|(Avro)?KeyGenerator)$", "")) {
      case "" ->
          inferred(config.list(TableConfig.KEY_FIELDS).size(), config.partitionColumns().size());
      case "SIMPLE", "Simple" -> SIMPLE;
      case "COMPLEX", "Complex" -> COMPLEX;
      case "NON_PARTITION", "Nonpartitioned" -> NON_PARTITION;
      case "CUSTOM", "Custom" ->
          config.list(TableConfig.PARTITION_FIELDS).stream()
                  .allMatch(field -> field.toUpperCase(Locale.ROOT).endsWith(":SIMPLE"))
              ? CUSTOM
              : OTHER;
      default -> OTHER;
    };
  }

  /** Whether Tarn and Spark write a value of this type as the same text, in a key. */
  static boolean spells(DataType type) {
    // Past six places, Java writes small decimals with an exponent.
    return type instanceof DataType.Decimal decimal
        ? decimal.scale() <= 6
        : type.isInteger()
            || type.isTemporal()
            || type == DataType.Primitive.STRING
            || type == DataType.Primitive.BOOLEAN;
  }

  static String separatorBefore(String column) {
    return "," + column + ":";
  }

  /** The pieces of a record key: the bare value, or {@code a:1,b:2}. */
  List<MetaColumn.Part> parts(List<String> key) {
    List<MetaColumn.Part> parts = new ArrayList<>();
    for (String column : key) {
      if (key.size() > 1 || this == COMPLEX) {
        parts.add(new MetaColumn.Literal(parts.isEmpty() ? column + ":" : separatorBefore(column)));
      }
      parts.add(new MetaColumn.ColumnText(column, "__empty__"));
    }
    return parts;
  }
}
