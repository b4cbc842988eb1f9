package dev.tarn.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.format.Partition;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Names;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URLEncoder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's partition values as the log spells them, keyed by stored name. */
final class PartitionValues {
  /** Keeps a folder's name within every file system's limit. The log has the whole value. */
  private static final int MAX_NAME_PART = 100;

  private static final Pattern ZONED = Pattern.compile(".*\\d:\\d\\d.*(Z|[+-]\\d\\d:\\d\\d)");
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  private final List<Field> columns;

  PartitionValues(TableDefinition table) {
    this.columns = table.layout().partitionKey().stream().map(table.schema()::field).toList();
  }

  /** The zone is that of an instant which was logged without one. */
  Partition parse(Map<String, @Nullable String> logged, ZoneId zone) {
    List<Partition.Entry> entries = new ArrayList<>();
    for (Field column : columns) {
      String text = logged.get(column.storedName());
      entries.add(
          new Partition.Entry(
              PartitionField.identity(column.name()),
              text == null || text.isEmpty() ? null : value(column.type(), text, zone)));
    }
    return Partition.of(entries);
  }

  Map<String, @Nullable String> spell(Partition partition) {
    Map<String, @Nullable String> logged = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Field column = columns.get(i);
      Value value = partition.entries().get(i).value();
      String text = value == null ? "" : text(column.type(), value);
      if (text.isEmpty() && !column.nullable()) {
        throw new TarnException(
            ErrorCode.INVALID_INPUT,
            "the partition column "
                + Names.quote(column.name())
                + " is not null, and Delta stores an empty partition value as null. Give those rows a value.");
      }
      logged.put(column.storedName(), text.isEmpty() ? null : text);
    }
    return logged;
  }

  /** Ends with a slash unless it is empty, and holds only ASCII that means nothing to a glob. */
  String folder(Partition partition) {
    StringBuilder folder = new StringBuilder();
    spell(partition)
        .forEach(
            (name, text) ->
                folder
                    .append(escape(name))
                    .append('=')
                    .append(text == null ? "__HIVE_DEFAULT_PARTITION__" : escape(text))
                    .append('/'));
    return folder.toString();
  }

  private static String escape(String text) {
    String escaped = URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
    return escaped.length() <= MAX_NAME_PART
        ? escaped
        : escaped.substring(0, MAX_NAME_PART).replaceFirst("%.?$", "");
  }

  static boolean hasZone(String time) {
    return ZONED.matcher(time).matches();
  }

  static Value value(DataType type, String text, ZoneId zone) {
    if (type instanceof DataType.Decimal decimal) {
      return new Value.Decimal(
          new BigDecimal(text).setScale(decimal.scale(), RoundingMode.HALF_UP));
    }
    return switch (type instanceof Primitive primitive ? primitive : Primitive.STRING) {
      case BOOLEAN -> new Value.Bool(Boolean.parseBoolean(text));
      case TINYINT, SMALLINT, INT, BIGINT -> new Value.Int(Long.parseLong(text));
      case FLOAT -> new Value.Real(Float.parseFloat(javaSpelling(text)));
      case DOUBLE -> new Value.Real(Double.parseDouble(javaSpelling(text)));
      case STRING -> new Value.Text(text);
      case BINARY -> Value.Bytes.of(text.getBytes(UTF_8));
      case DATE -> new Value.Int(LocalDate.parse(text).toEpochDay());
      case TIMESTAMP -> new Value.Int(Micros.of(wallClock(text)));
      case TIMESTAMPTZ ->
          new Value.Int(
              hasZone(text)
                  ? Micros.of(OffsetDateTime.parse(text.replace(' ', 'T')).toInstant())
                  : Micros.of(wallClock(text).atZone(zone).toInstant()));
    };
  }

  /** Writers in Rust and Python spell infinity "inf". */
  private static String javaSpelling(String number) {
    return number.replace("inf", "Infinity").replace("nan", "NaN");
  }

  /** Reads a time without a zone, or the date that a column held before it was widened. */
  static LocalDateTime wallClock(String text) {
    return text.contains(":")
        ? LocalDateTime.parse(text.replace(' ', 'T'))
        : LocalDate.parse(text).atStartOfDay();
  }

  private static String text(DataType type, Value value) {
    if (value instanceof Value.Int number) {
      if (type.isTimestamp()) {
        String time = MICROS.format(Micros.toDateTime(number.value()));
        return type == Primitive.TIMESTAMP ? time : time.replace(' ', 'T') + "Z";
      }
      return type == Primitive.DATE
          ? LocalDate.ofEpochDay(number.value()).toString()
          : Long.toString(number.value());
    } else if (value instanceof Value.Real real) {
      return type == Primitive.FLOAT
          ? Float.toString((float) real.value())
          : Double.toString(real.value());
    } else if (value instanceof Value.Decimal decimal) {
      return decimal.value().toPlainString();
    } else if (value instanceof Value.Bool bool) {
      return Boolean.toString(bool.value());
    }
    return value instanceof Value.Bytes bytes
        ? new String(bytes.toArray(), UTF_8)
        : ((Value.Text) value).value();
  }
}
