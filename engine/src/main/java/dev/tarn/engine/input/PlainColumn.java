package dev.tarn.engine.input;

import static dev.tarn.engine.input.RecordPattern.NEVER;
import static java.util.stream.Collectors.joining;

import dev.tarn.core.ReadOptions.DecimalMark;
import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * One column of {@link PlainCsv}. It admits only the plainest spelling of each type, for which
 * DuckDB's cast is exact or fails.
 */
record PlainColumn(Reading reading, Profile profile, Field field) {
  static final String EXPONENT = "[eE][-+]?[0-9][0-9]?";

  private static final String TRUE_OR_FALSE = "[tT][rR][uU][eE]|[fF][aA][lL][sS][eE]";
  private static final String YES_OR_NO = "[01tTfFyYnN]|[yY][eE][sS]|[nN][oO]";
  private static final int FLOAT_SAFE_DIGITS = 6;

  private boolean isRequired() {
    return reading.isRequired(profile.path(), field);
  }

  /** The expression for its plain cells. */
  String cell(CsvPattern csv) {
    String missing = anyOf(markers());
    return csv.cell(
        "(" + spelling() + (isRequired() ? ")&~(" : ")|(") + missing + ")", !isRequired());
  }

  /** The SQL for its values in a file that lacks it. */
  String absent() {
    return Sql.cast(isRequired() ? "error('missing')" : "NULL", field.type());
  }

  /** Whether a cell with this text may be a plain one. */
  boolean admits(String text) {
    return field.type() == Primitive.STRING
        || RecordPattern.matches(spelling(), text)
        || markers().contains(text);
  }

  /** Whether DuckDB's reader can give the value itself, which is faster than casting its text. */
  boolean needsOnlyItsType() {
    return cast("v").equals(Sql.cast("v", field.type()));
  }

  /** The SQL that gives a plain cell's value, given that of its text. */
  String cast(String text) {
    DataType type = field.type();
    String value = type == Primitive.STRING ? text : converted(text);
    return markers().isEmpty()
        ? value
        // A long IN list would become a join, which loses the order of the rows.
        : markers().stream()
            .map(marker -> text + " <> " + Sql.text(marker))
            .collect(joining(" AND ", "CASE WHEN ", " THEN " + value + " END"));
  }

  private String converted(String text) {
    DataType type = field.type();
    if (!type.isScalar()) {
      return Sql.cast("NULL", type);
    } else if (type.isTemporal()) {
      return new PlainMoments(reading, profile, field).cast(text);
    }
    String digits = text;
    for (String grouping : groupings()) {
      digits = "replace(" + digits + ", " + Sql.text(grouping) + ", '')";
    }
    String pointed = hasCommas() ? "replace(" + digits + ", ',', '.')" : digits;
    String cast = Sql.cast(pointed, type);
    if (!type.isFloating() || isBrief()) {
      return cast;
    }
    // No pattern can tell whether a longer number survives.
    return Sql.cast(
        "CASE WHEN strlen(%s) > %d AND CAST(%s AS VARCHAR) <> %s THEN error('rounded') ELSE %4$s END"
            .formatted(
                digits,
                type == Primitive.FLOAT ? FLOAT_SAFE_DIGITS : Numeral.DOUBLE_SAFE_DIGITS,
                cast,
                pointed),
        type);
  }

  /** The texts that stand for a missing value. */
  private List<String> markers() {
    boolean text =
        field.type() == Primitive.STRING
            || field.type() == Primitive.BINARY
            || field.type() instanceof DataType.Fixed;
    return Stream.concat(
            reading.options().nullMarkers().stream(),
            text ? Stream.empty() : profile.scalars().markers().stream())
        .toList();
  }

  private String anyOf(Collection<String> texts) {
    return Stream.concat(
            Stream.of(NEVER),
            texts.stream()
                .map(text -> reading.hasQuotes() ? text.replace("\"", "\"\"") : text)
                .map(RecordPattern::literal))
        .collect(joining("|"));
  }

  /** Whether the pattern leaves out the numbers that a double might round. */
  private boolean isBrief() {
    return field.type() == Primitive.DOUBLE
        && !profile.scalars().hasLongNumbers()
        && groupings().isEmpty();
  }

  private List<String> groupings() {
    return Types.isNumeric(field.type())
        ? profile.scalars().groupings().stream().map(String::valueOf).toList()
        : List.of();
  }

  /** The expression for digits in groups, as further ways after those without. */
  private String orGrouped() {
    return groupings().stream()
        .map(mark -> "|[1-9][0-9]{0,2}(" + RecordPattern.literal(mark) + "[0-9]{3})+")
        .collect(joining());
  }

  private boolean hasCommas() {
    return Types.isNumeric(field.type()) && profile.scalars().decimalMark() == DecimalMark.COMMA;
  }

  private String spelling() {
    DataType type = field.type();
    if (type == Primitive.STRING) {
      // A column that has held nothing but markers so far may yet turn out to be of any type.
      return profile.scalars().isSurelyText()
          ? CsvPattern.ANY_TEXT
          : anyOf(profile.scalars().markers());
    } else if (type.isTemporal()) {
      return new PlainMoments(reading, profile, field).pattern();
    } else if (type == Primitive.BOOLEAN) {
      return profile.scalars().isDeclared() ? TRUE_OR_FALSE + "|" + YES_OR_NO : TRUE_OR_FALSE;
    }
    return Types.isNumeric(type) ? number() : NEVER;
  }

  private String number() {
    DataType type = field.type();
    String mark = !profile.scalars().hasDecimalMark() ? NEVER : hasCommas() ? "," : "\\.";
    if (type.isFloating()) {
      // A float with an exponent is always long enough for its cast to check it.
      String rest =
          type == Primitive.FLOAT
              ? "(%s[0-9]+(e[-+][0-9][0-9])?)?".formatted(mark)
              : "(%s[0-9]%s)?(%s)?"
                  .formatted(
                      mark, isBrief() ? "{1," + Numeral.BRIEF_DECIMALS + "}" : "+", EXPONENT);
      String more = isBrief() ? "{0," + (Numeral.BRIEF_DIGITS - 1) + "}" : "*";
      return "-?(0|[1-9][0-9]" + more + orGrouped() + ")" + rest + "|NaN|nan|-?inf|-?Infinity";
    } else if (type instanceof DataType.Decimal decimal) {
      int digits = decimal.precision() - decimal.scale();
      return "-?(0"
          + (digits > 0 ? "|[1-9][0-9]{0," + (digits - 1) + "}" : "")
          + orGrouped()
          + ")"
          + (decimal.scale() > 0 ? "(" + mark + "[0-9]{1," + decimal.scale() + "})?" : "");
    }
    return "0|-?([1-9][0-9]*" + orGrouped() + ")";
  }
}
