package dev.tarn.flink.source;

import dev.tarn.engine.sql.Sql;
import dev.tarn.filter.Comparison;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * Spells Flink's filters in the engine's SQL. The result keeps every row that the filter does, and
 * may keep more: Flink applies the filter again, so its own rules for odd values decide.
 */
final class Conditions {
  private static final int MICROS_DIGITS = 6;
  private static final Map<String, Comparison> COMPARISONS =
      Map.of(
          "equals", Comparison.EQUAL,
          "notEquals", Comparison.NOT_EQUAL,
          "lessThan", Comparison.BELOW,
          "lessThanOrEqual", Comparison.AT_MOST,
          "greaterThan", Comparison.ABOVE,
          "greaterThanOrEqual", Comparison.AT_LEAST);

  private final Schema stored;

  Conditions(Schema stored) {
    this.stored = stored;
  }

  /** Empty if nothing can be said of the rows that the filter keeps. */
  Optional<String> of(ResolvedExpression filter) {
    if (filter instanceof FieldReferenceExpression flag) {
      return Optional.of(name(flag) + " = true");
    }
    if (!(filter instanceof CallExpression call
        && call.getFunctionDefinition() instanceof BuiltInFunctionDefinition function)) {
      return Optional.empty();
    }
    List<ResolvedExpression> parts =
        operands(call, Set.of("and", "or").contains(function.getName()));
    Optional<String> column =
        parts.size() == 1 && parts.get(0) instanceof FieldReferenceExpression field
            ? Optional.of(name(field))
            : Optional.empty();
    return switch (function.getName()) {
      case "and" -> join(known(parts), " AND ");
      case "or" ->
          Optional.of(known(parts))
              .filter(all -> all.size() == parts.size())
              .flatMap(all -> join(all, " OR "));
      case "not" -> column.map(name -> name + " = false");
      case "isNull" -> column.map(name -> name + " IS NULL");
      case "isNotNull" -> column.map(name -> name + " IS NOT NULL");
      case "like" -> parts.size() == 2 ? prefix(parts.get(0), parts.get(1)) : Optional.empty();
      default ->
          Optional.ofNullable(COMPARISONS.get(function.getName()))
              .flatMap(
                  comparison ->
                      compare(parts.get(0), comparison, parts.get(1))
                          .or(() -> compare(parts.get(1), comparison.mirrored(), parts.get(0))));
    };
  }

  /** Flink nests a long IN list as deep as it is long, which the engine's parser would refuse. */
  private static List<ResolvedExpression> operands(CallExpression call, boolean chains) {
    List<ResolvedExpression> operands = new ArrayList<>();
    Deque<ResolvedExpression> left = new ArrayDeque<>(call.getResolvedChildren());
    while (!left.isEmpty()) {
      ResolvedExpression next = left.remove();
      if (chains
          && next instanceof CallExpression inner
          && inner.getFunctionDefinition().equals(call.getFunctionDefinition())) {
        left.addAll(inner.getResolvedChildren());
      } else {
        operands.add(next);
      }
    }
    return operands;
  }

  private List<String> known(List<ResolvedExpression> parts) {
    return parts.stream().flatMap(part -> of(part).stream()).toList();
  }

  static Optional<String> join(List<String> parts, String operator) {
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of("(" + String.join(operator, parts) + ")");
  }

  private String name(FieldReferenceExpression column) {
    return Sql.name(stored.field(column.getName()).name());
  }

  private Optional<String> prefix(ResolvedExpression left, ResolvedExpression right) {
    if (left instanceof FieldReferenceExpression column
        && right instanceof ValueLiteralExpression pattern
        && stored.field(column.getName()).type() == Primitive.STRING) {
      return pattern
          .getValueAs(String.class)
          .filter(text -> text.matches("[^%_\\\\\\x00]+%"))
          .map(text -> name(column) + " LIKE " + Sql.text(text));
    }
    return Optional.empty();
  }

  private Optional<String> compare(
      ResolvedExpression left, Comparison comparison, ResolvedExpression right) {
    if (!(left instanceof FieldReferenceExpression column
        && right instanceof ValueLiteralExpression literal)) {
      return Optional.empty();
    }
    DataType type = stored.field(column.getName()).type();
    LogicalType declared = column.getOutputDataType().getLogicalType();
    Optional<Value> value = value(literal, type, declared);
    if (value.isEmpty()
        || !type.isTimestamp()
        || LogicalTypeChecks.getPrecision(declared) == MICROS_DIGITS) {
      return value.map(known -> spell(column, comparison, known, type));
    }
    // Flink sees the times cut to their declared precision, so each stands for a short range.
    long micros = ((Value.Int) value.get()).value();
    long unit = FlinkValues.unitMicros(declared);
    String low = spell(column, Comparison.AT_LEAST, value.get(), type);
    String high = spell(column, Comparison.BELOW, new Value.Int(micros + unit), type);
    return switch (comparison) {
      case EQUAL -> join(List.of(low, high), " AND ");
      case ABOVE, AT_LEAST -> Optional.of(low);
      case BELOW, AT_MOST -> Optional.of(high);
      case NOT_EQUAL -> Optional.empty();
    };
  }

  private String spell(
      FieldReferenceExpression column, Comparison comparison, Value value, DataType type) {
    String operator =
        switch (comparison) {
          case EQUAL -> " = ";
          case NOT_EQUAL -> " <> ";
          case BELOW -> " < ";
          case AT_MOST -> " <= ";
          case ABOVE -> " > ";
          case AT_LEAST -> " >= ";
        };
    return name(column) + operator + Sql.literal(value, type);
  }

  /** The literal as a value of the column's type, if it is exactly one. */
  private static Optional<Value> value(
      ValueLiteralExpression literal, DataType type, LogicalType declared) {
    LogicalTypeRoot root = literal.getOutputDataType().getLogicalType().getTypeRoot();
    boolean alike = root == declared.getTypeRoot();
    return switch (root) {
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, FLOAT, DOUBLE ->
          literal
              .getValueAs(Number.class)
              .filter(
                  number ->
                      type.isFloating() || !(number instanceof Float || number instanceof Double))
              .flatMap(number -> number(number, type));
      // Flink orders text by UTF-16, which differs from the engine's order only from there on.
      case CHAR, VARCHAR ->
          literal
              .getValueAs(String.class)
              .filter(text -> type == Primitive.STRING)
              .filter(text -> text.chars().allMatch(c -> c > 0 && c < Character.MIN_SURROGATE))
              .map(Value.Text::new);
      case BOOLEAN -> literal.getValueAs(Boolean.class).filter(flag -> alike).map(Value.Bool::new);
      case DATE ->
          literal
              .getValueAs(LocalDate.class)
              .filter(date -> alike)
              .map(date -> new Value.Int(date.toEpochDay()));
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          literal
              .getValueAs(LocalDateTime.class)
              .filter(time -> alike && time.get(ChronoField.NANO_OF_SECOND) % 1_000 == 0)
              .map(time -> new Value.Int(Micros.of(time)));
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          literal
              .getValueAs(Instant.class)
              .filter(time -> alike && time.get(ChronoField.NANO_OF_SECOND) % 1_000 == 0)
              .map(time -> new Value.Int(Micros.of(time)));
      default -> Optional.empty();
    };
  }

  private static Optional<Value> number(Number number, DataType type) {
    if (type.isFloating()) {
      double real = number.doubleValue();
      // Flink tells the two zeros apart in some comparisons and not in others.
      boolean exact =
          real != 0 && Double.isFinite(real) && (type == Primitive.DOUBLE || (float) real == real);
      return exact ? Optional.of(new Value.Real(real)) : Optional.empty();
    }
    BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
    if (type instanceof DataType.Decimal decimal && exact.scale() <= decimal.scale()) {
      return Optional.of(exact.setScale(decimal.scale()))
          .filter(scaled -> scaled.precision() <= decimal.precision())
          .map(Value.Decimal::new);
    } else if (type.isInteger() && exact.scale() <= 0) {
      int bits = Byte.SIZE << (((Primitive) type).ordinal() - Primitive.TINYINT.ordinal());
      return Optional.of(exact.toBigInteger())
          .filter(whole -> whole.bitLength() < bits)
          .map(whole -> new Value.Int(whole.longValue()));
    }
    return Optional.empty();
  }
}
