package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.format.Partition;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.layout.Transform;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hudi.common.util.PartitionPathEncodeUtils;

/** Converts between partition values and the folders that Hudi keeps them in. */
final class PartitionPaths {
  private static final String NULL = PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH;
  private static final int MAX_NAME_BYTES = 255;

  private final List<PartitionField> fields;
  private final Schema schema;
  private final boolean hiveStyle;
  private final boolean escaped;
  private final boolean derivable;
  private final boolean nullIsDefault;

  PartitionPaths(TableConfig config, TableDefinition definition) {
    this.schema = definition.schema();
    List<PartitionField> declared = Definitions.partitionFields(definition.layout());
    this.derivable =
        !config.is("hoodie.datasource.write.slash.separated.date.partitioning", "true")
            && declared.stream()
                .allMatch(field -> typeOf(field).filter(PartitionPaths::spells).isPresent());
    this.fields =
        derivable || declared.isEmpty() ? declared : List.of(opaque(declared.get(0).column()));
    this.nullIsDefault = config.version() < 5;
    this.hiveStyle = config.is(TableConfig.HIVE_STYLE, "true");
    this.escaped = config.is(TableConfig.URL_ENCODE, "true");
  }

  /** Spark writes a timestamp in a path in several ways, and in the session's zone. */
  static boolean spells(DataType type) {
    return KeyGenerator.spells(type) && !type.isTimestamp();
  }

  /** A field whose folder names say nothing certain about the column's values. */
  static PartitionField opaque(String column) {
    return PartitionField.of(new Transform.Foreign("path"), column);
  }

  List<PartitionField> fields() {
    return fields;
  }

  /** Whether Tarn knows the folder that Spark would choose for a row. */
  boolean isWritable() {
    return derivable;
  }

  private Optional<DataType> typeOf(PartitionField field) {
    return field.transform() instanceof Transform.Foreign
        ? Optional.empty()
        : schema.find(field.name()).map(Field::type);
  }

  String format(Partition partition) {
    return partition.entries().stream().map(this::folder).collect(joining("/"));
  }

  private String folder(Partition.Entry entry) {
    String text = text(entry);
    String value =
        text.isEmpty() ? NULL : escaped ? PartitionPathEncodeUtils.escapePathName(text) : text;
    String name = hiveStyle ? entry.field().name() + "=" + value : value;
    // Readers can tell where a value with slashes ends only if it is the only one.
    if (text.equals(NULL)
        || (name.contains("/") && fields.size() > 1)
        || !Arrays.stream(name.split("/", -1)).allMatch(PartitionPaths::isFolderName)) {
      throw new TarnException(
          ErrorCode.INVALID_INPUT,
          "the value '"
              + text
              + "' of "
              + entry.field().name()
              + " cannot name a folder in this Hudi table, or is longer than 255 bytes there. Change the value, or partition by another column.");
    }
    return name;
  }

  private static boolean isFolderName(String name) {
    return !name.isEmpty()
        && !name.contains("\0")
        && !name.startsWith(".")
        && name.getBytes(UTF_8).length <= MAX_NAME_BYTES;
  }

  private String text(Partition.Entry entry) {
    Value value = entry.value();
    if (value instanceof Value.Int number) {
      return typeOf(entry.field()).equals(Optional.of(DataType.Primitive.DATE))
          ? LocalDate.ofEpochDay(number.value()).toString()
          : Long.toString(number.value());
    } else if (value instanceof Value.Decimal decimal) {
      return decimal.value().toPlainString();
    } else if (value instanceof Value.Bool bool) {
      return Boolean.toString(bool.value());
    }
    return value == null ? "" : ((Value.Text) value).value();
  }

  /** The values in a folder's path, or the path as one opaque value if they cannot be read. */
  List<Partition.Entry> parse(String path) {
    if (fields.isEmpty()) {
      return List.of();
    }
    String[] folders = fields.size() == 1 ? new String[] {path} : path.split("/", -1);
    if (folders.length == fields.size()
        && derivable
        && !(nullIsDefault && path.contains("default"))) {
      try {
        return IntStream.range(0, folders.length)
            .mapToObj(i -> entry(fields.get(i), folders[i]))
            .toList();
      } catch (NumberFormatException | ArithmeticException | DateTimeException e) {
        // Older releases kept nulls in a folder called "default".
      }
    }
    return List.of(new Partition.Entry(opaque(fields.get(0).column()), new Value.Text(path)));
  }

  private Partition.Entry entry(PartitionField field, String folder) {
    String prefix = field.name() + "=";
    String stored =
        hiveStyle && folder.startsWith(prefix) ? folder.substring(prefix.length()) : folder;
    return new Partition.Entry(
        field,
        stored.equals(NULL)
            ? null
            : value(
                typeOf(field).orElseThrow(),
                escaped ? PartitionPathEncodeUtils.unescapePathName(stored) : stored));
  }

  private static Value value(DataType type, String text) {
    if (type.isInteger()) {
      return new Value.Int(Long.parseLong(text));
    } else if (type == DataType.Primitive.DATE) {
      return new Value.Int(LocalDate.parse(text).toEpochDay());
    } else if (type instanceof DataType.Decimal decimal) {
      return new Value.Decimal(
          new BigDecimal(text).setScale(decimal.scale(), RoundingMode.UNNECESSARY));
    }
    return type == DataType.Primitive.BOOLEAN
        ? new Value.Bool(Boolean.parseBoolean(text))
        : new Value.Text(text);
  }
}
