package dev.tarn.engine.input;

import static dev.tarn.engine.input.RecordPattern.NEVER;
import static dev.tarn.engine.input.RecordPattern.literal;

import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * The {@link RecordPattern} for the lines of {@link PlainJson}: objects with known keys, whose
 * values have the plainest spelling of their types. A schema has a fixed depth, so they form a
 * regular language. Stray commas and repeated keys are left to DuckDB, which refuses them.
 *
 * @param longFractions whether doubles may have more digits than surely survive
 */
record JsonPattern(Reading reading, boolean longFractions) {
  static final String GAP = "[ \t]*";
  static final String ANY_LINE = GAP + "[^ \t\r\n][^\r\n]*";

  private static final String QUOTE = "\\\"";
  private static final String TEXT = "\\\"([^\"\\\\\0-\037]|\\\\[\"\\\\/bfnrtu])*\\\"";

  String ofRow(List<Field> fields, Profile rows) {
    return GAP + object(new DataType.Struct(fields), rows) + GAP;
  }

  private String object(DataType.Struct type, Profile values) {
    StringJoiner members = new StringJoiner("|").setEmptyValue(NEVER);
    for (Field field : type.fields()) {
      Profile part = values.of(field, type);
      // DuckDB looks for a nested field under the name that it is to have.
      Optional<String> key =
          values
              .spellingOf(field)
              .filter(spelling -> values.path().names().isEmpty() || spelling.equals(field.name()));
      if (key.isPresent() && key.get().chars().noneMatch(c -> c == '"' || c == '\\' || c < ' ')) {
        members.add(literal(key.get() + '"') + GAP + ":" + GAP + value(field, part));
      }
    }
    // With its quote in each member, the automaton would take the square of their number to make.
    return "\\{" + GAP + "((," + GAP + ")?" + QUOTE + "(" + members + ")" + GAP + ")*\\}";
  }

  private String value(Field field, Profile values) {
    return "("
        + (reading.isRequired(values.path(), field) ? "" : "null|")
        + present(field, values)
        + ")";
  }

  private String present(Field field, Profile values) {
    DataType type = field.type();
    if (type instanceof DataType.Struct struct) {
      // The pattern cannot tell that a key is left out.
      return struct.fields().stream().allMatch(Field::nullable) ? object(struct, values) : NEVER;
    } else if (type instanceof DataType.ListOf list) {
      String item = value(list.element(), values.of(list.element(), list)) + GAP;
      return "\\[" + GAP + "(" + item + "(," + GAP + item + ")*)?\\]";
    } else if (type == Primitive.STRING) {
      return values.scalars().isSurelyText() ? TEXT : NEVER;
    } else if (type.isTemporal()) {
      return QUOTE + new PlainMoments(reading, values, field).iso() + QUOTE;
    }
    return type == Primitive.BOOLEAN ? "true|false" : number(type);
  }

  /** DuckDB reads -0 as a whole number, without its sign, and any fraction as a double. */
  private String number(DataType type) {
    if (type.isInteger()) {
      return "0|-?[1-9][0-9]*";
    } else if (type == Primitive.DOUBLE) {
      String fraction = longFractions ? "\\.[0-9]+" : "\\.[0-9]{1," + Numeral.BRIEF_DECIMALS + "}";
      return digits(
              longFractions ? Numeral.DOUBLE_SAFE_DIGITS : Numeral.BRIEF_DIGITS,
              fraction + "(" + PlainColumn.EXPONENT + ")?")
          + "|-?[1-9]"
          + PlainColumn.EXPONENT;
    } else if (type instanceof DataType.Decimal decimal) {
      int whole = Math.min(decimal.precision(), Numeral.DOUBLE_SAFE_DIGITS) - decimal.scale();
      return whole < 1
          ? NEVER
          : digits(whole, decimal.scale() == 0 ? NEVER : "\\.[0-9]{1," + decimal.scale() + "}");
    }
    return NEVER;
  }

  private static String digits(int whole, String fraction) {
    return "0|-?0" + fraction + "|-?[1-9][0-9]{0," + (whole - 1) + "}(" + fraction + ")?";
  }
}
