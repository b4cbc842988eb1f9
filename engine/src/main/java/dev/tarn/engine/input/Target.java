package dev.tarn.engine.input;

import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;

/**
 * What input has to fit.
 *
 * @param schema the table's columns; empty for a new table, whose columns the input decides
 * @param storableName the name that the format gives a column or struct field of the input
 * @param storableType the scalar type that the format keeps such values in
 * @param required columns that must be present and never null, besides those declared not null
 * @param defaults the values of columns that the input leaves out
 * @param exactOrder whether the rows must keep their order exactly, and not just roughly
 */
public record Target(
    Optional<Schema> schema,
    Fit fit,
    UnaryOperator<String> storableName,
    UnaryOperator<DataType> storableType,
    BiPredicate<DataType, DataType> canWiden,
    List<String> required,
    Map<ColumnPath, Value> defaults,
    boolean exactOrder) {

  /** A target whose columns have no defaults, and whose rows keep their order. */
  public Target(
      Optional<Schema> schema,
      Fit fit,
      UnaryOperator<String> storableName,
      UnaryOperator<DataType> storableType,
      BiPredicate<DataType, DataType> canWiden,
      List<String> required) {
    this(schema, fit, storableName, storableType, canWiden, required, Map.of(), true);
  }

  /** The same for rows that go into a table, where no result depends on their order. */
  public Target inRoughOrder() {
    return new Target(schema, fit, storableName, storableType, canWiden, required, defaults, false);
  }

  /** How the input's columns may differ from the table's. Order and letter case always may. */
  public enum Fit {
    /** The input has all the columns and no others. */
    EXACT,
    /**
     * Nullable columns may be absent. New columns and struct fields are added at the end, and types
     * are widened where {@code canWiden} allows; the staged schema is the result.
     */
    MERGE,
    /** The input has all the columns; its other ones are ignored. */
    SUBSET
  }
}
