package dev.tarn.engine.input;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ReadOptions.DecimalMark;
import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import java.util.stream.Stream;

/**
 * The SQL for one column of {@link PlainCsv}. It admits only the plainest spelling of each type,
 * for which DuckDB's cast is exact.
 *
 * @param value the SQL that gives the column's text
 */
record PlainColumn(Reading reading, Profile profile, Field field, String value) {
  static final String DATE = "[1-9]\\d{3}-\\d\\d-\\d\\d";

  private static final int FLOAT_SAFE_DIGITS = 6;
  private static final String TIME =
      DATE + "[T ](?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d{1,6}0{0,3})?";
  private static final String OFFSET = "(?:Z|[-+](?:0\\d|1[0-7])(?::?[0-5]\\d)?)";

  /** The value in the column's type, if it is plain. */
  String cast() {
    DataType type = field.type();
    if (type == Primitive.STRING) {
      return reading.options().nullMarkers().isEmpty()
          ? value
          : "CASE WHEN NOT " + isMissing() + " THEN " + value + " END";
    }
    // Without an offset, the cast by way of timestamp is much the faster one.
    String cast =
        type.isScalar()
            ? "TRY_CAST("
                + (isReadAsUtc(field, profile) ? "TRY_CAST(" + value + " AS TIMESTAMP)" : pointed())
                + " AS "
                + Sql.type(type)
                + ")"
            : Sql.cast("NULL", type);
    return "CASE WHEN NOT " + isMissing() + " THEN " + cast + " END";
  }

  /** Whether the value is plain, given the SQL for the result of its cast. */
  String isPlain(String cast) {
    String present =
        field.type() == Primitive.STRING
            ? isPlainText()
            : "(" + cast + " IS NOT NULL AND " + isPlainSpelling(cast) + ")";
    return "CASE WHEN "
        + isMissing()
        + " THEN "
        + !reading.isRequired(profile.path(), field)
        + " ELSE "
        + present
        + " END";
  }

  /** The plainest spelling of a timestamp, as a regular expression. */
  static String moment(Field field, Profile profile) {
    return field.type() == Primitive.TIMESTAMP || isReadAsUtc(field, profile)
        ? TIME
        : TIME + OFFSET;
  }

  static boolean isReadAsUtc(Field field, Profile profile) {
    return field.type() == Primitive.TIMESTAMPTZ && profile.scalars().hasZonelessTimes();
  }

  private String isMissing() {
    boolean text =
        field.type() == Primitive.STRING
            || field.type() == Primitive.BINARY
            || field.type() instanceof DataType.Fixed;
    return "("
        + value
        + " IS NULL"
        + Stream.concat(
                reading.options().nullMarkers().stream(),
                text ? Stream.empty() : profile.scalars().markers().stream())
            .map(marker -> " OR " + value + " = " + Sql.text(marker))
            .collect(joining())
        + ")";
  }

  private String isPlainText() {
    // A column that has held nothing but markers so far may yet turn out to be of any type.
    return profile.scalars().isSurelyText()
        ? "true"
        : profile.scalars().markers().stream()
            .map(marker -> " OR " + value + " = " + Sql.text(marker))
            .collect(joining("", "(false", ")"));
  }

  private boolean hasCommas() {
    return Types.isNumeric(field.type()) && profile.scalars().decimalMark() == DecimalMark.COMMA;
  }

  private String pointed() {
    return hasCommas() ? "translate(" + value + ", ',.', '.,')" : value;
  }

  private String isPlainSpelling(String cast) {
    DataType type = field.type();
    String printsAlike = "CAST(" + cast + " AS VARCHAR) = " + pointed();
    boolean fractions = profile.scalars().hasDecimalMark();
    if (type.isInteger()) {
      return printsAlike;
    } else if (type.isFloating()) {
      String brief =
          "strlen("
              + value
              + ") <= "
              + (type == Primitive.FLOAT ? FLOAT_SAFE_DIGITS : Numeral.DOUBLE_SAFE_DIGITS);
      String number =
          matches(
              "-?(?:0|[1-9]\\d*)"
                  + (fractions ? "(?:\\.\\d+)?" : "")
                  + (type == Primitive.FLOAT ? "" : "(?:[eE][-+]?\\d\\d?)?")
                  // A long IN list would become a join, which loses the order of the rows.
                  + "|NaN|nan|-?inf|-?Infinity");
      return "CASE WHEN "
          + brief
          + " THEN "
          + number
          + " ELSE "
          + (fractions ? printsAlike : "false")
          + " END";
    } else if (type instanceof DataType.Decimal decimal) {
      int digits = decimal.precision() - decimal.scale();
      return matches(
          "-?(?:0"
              + (digits > 0 ? "|[1-9]\\d{0," + (digits - 1) + "}" : "")
              + ")"
              + (fractions && decimal.scale() > 0 ? "(?:\\.\\d{1," + decimal.scale() + "})?" : ""));
    } else if (type == Primitive.DATE) {
      return "strlen(" + value + ") = 10 AND " + printsAlike;
    } else if (type.isTimestamp()) {
      return matches(moment(field, profile));
    }
    return type == Primitive.BOOLEAN ? "lower(" + value + ") IN ('true', 'false')" : "false";
  }

  private String matches(String pattern) {
    return "regexp_full_match(" + pointed() + ", " + Sql.text(pattern) + ")";
  }
}
