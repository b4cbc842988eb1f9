package dev.tarn.flink.format;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Names;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Base64;
import java.util.regex.Pattern;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Reads the texts of one column, and refuses each that its type would change. */
record TextColumn(String name, LogicalType type, Parser parser) implements Serializable {
  private static final int MAX_NUMBER = 1_000;
  private static final int SHOWN = 60;
  private static final int NANOS_DIGITS = 9;
  private static final Pattern NOT_FINITE = Pattern.compile("NaN|[+-]?Infinity");

  interface Parser extends Serializable {
    Object parse(String text);
  }

  static TextColumn of(RowType.RowField field) {
    return new TextColumn(field.getName(), field.getType(), parser(field));
  }

  @Nullable Object value(@Nullable String text) {
    boolean isText = type.is(LogicalTypeFamily.CHARACTER_STRING);
    if (text == null || (!isText && !type.is(LogicalTypeFamily.BINARY_STRING) && text.isBlank())) {
      if (type.isNullable()) {
        return null;
      }
      throw unfit("has no value");
    }
    try {
      return parser.parse(isText ? text : text.strip());
    } catch (ArithmeticException | IllegalArgumentException | DateTimeException e) {
      throw unfit(
          "has '" + (text.length() > SHOWN ? text.substring(0, SHOWN) + "..." : text) + "'");
    }
  }

  private TarnException unfit(String what) {
    return new TarnException(
        ErrorCode.INVALID_INPUT,
        "column %s %s, which does not fit %s. Correct the row, or declare a type that holds it."
            .formatted(Names.quote(name), what, type.asSummaryString()));
  }

  private static Parser parser(RowType.RowField field) {
    LogicalType type = field.getType();
    return switch (type.getTypeRoot()) {
      case CHAR, VARCHAR -> TextColumn::whole;
      case BINARY, VARBINARY -> text -> Base64.getDecoder().decode(text);
      case BOOLEAN -> TextColumn::truth;
      case TINYINT -> text -> number(text).byteValueExact();
      case SMALLINT -> text -> number(text).shortValueExact();
      case INTEGER -> text -> number(text).intValueExact();
      case BIGINT -> text -> number(text).longValueExact();
      case FLOAT -> text -> inRange(text, Float.valueOf(text));
      case DOUBLE -> text -> inRange(text, Double.valueOf(text));
      case DECIMAL -> text -> decimal(number(text), type);
      case DATE -> text -> Math.toIntExact(LocalDate.parse(text).toEpochDay());
      case TIME_WITHOUT_TIME_ZONE -> text -> LocalTime.parse(text).get(ChronoField.MILLI_OF_DAY);
      case TIMESTAMP_WITHOUT_TIME_ZONE -> {
        int unit = unitNanos(type);
        yield text -> TimestampData.fromLocalDateTime(cut(LocalDateTime.parse(iso(text)), unit));
      }
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
        int unit = unitNanos(type);
        yield text ->
            TimestampData.fromInstant(cut(OffsetDateTime.parse(iso(text)), unit).toInstant());
      }
      default ->
          throw new TarnException(
              ErrorCode.INVALID_USAGE,
              "the format tarn cannot read the %s of column %s. Declare it STRING to get its JSON."
                  .formatted(type.asSummaryString(), Names.quote(field.getName())));
    };
  }

  /** JSON can escape half a surrogate pair, which would be stored as a question mark. */
  private static StringData whole(String text) {
    require(text.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE));
    return StringData.fromString(text);
  }

  private static boolean truth(String text) {
    return switch (Names.fold(text)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  /** The limits keep a long text or a huge exponent from costing minutes. */
  private static BigDecimal number(String text) {
    require(text.length() <= MAX_NUMBER);
    BigDecimal number = new BigDecimal(text);
    require(number.scale() <= MAX_NUMBER && number.scale() >= -MAX_NUMBER);
    return number;
  }

  private static Number inRange(String text, Number nearest) {
    require(
        NOT_FINITE.matcher(text).matches()
            || (number(text).signum() == Math.signum(nearest.doubleValue())
                && Double.isFinite(nearest.doubleValue())));
    return nearest;
  }

  private static DecimalData decimal(BigDecimal number, LogicalType type) {
    int precision = LogicalTypeChecks.getPrecision(type);
    BigDecimal exact = number.setScale(LogicalTypeChecks.getScale(type));
    require(exact.precision() <= precision);
    return DecimalData.fromBigDecimal(exact, precision, exact.scale());
  }

  private static String iso(String timestamp) {
    return timestamp.replace(' ', 'T');
  }

  private static int unitNanos(LogicalType timestamp) {
    return (int) Math.pow(10, NANOS_DIGITS - LogicalTypeChecks.getPrecision(timestamp));
  }

  @SuppressWarnings("unchecked")
  private static <T extends Temporal> T cut(T time, int unit) {
    int nanos = time.get(ChronoField.NANO_OF_SECOND);
    return (T) time.with(ChronoField.NANO_OF_SECOND, nanos - nanos % unit);
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException();
    }
  }
}
