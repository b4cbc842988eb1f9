package dev.tarn.flink.source;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Faults;
import dev.tarn.flink.FlinkTypes;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.Optional;
import java.util.stream.IntStream;

/** Checks that the columns of a declaration can hold the values of a table's. */
final class DeclaredColumns {
  private DeclaredColumns() {}

  /** A declaration may leave out columns and fields, and have them in any order. */
  static void check(String table, Schema declared, Schema stored) {
    Faults faults = new Faults();
    for (Field column : declared.fields()) {
      Optional<Field> found = stored.find(column.name());
      if (found.isEmpty()) {
        faults.add("in " + table + " " + stored.missing(column.name()));
      } else if (!holds(column.type(), found.get().type())) {
        faults.add(
            "the column %s of %s is %s. Declare it as %s."
                .formatted(
                    Names.quote(column.name()),
                    table,
                    found.get().type(),
                    FlinkTypes.toFlink(found.get()).asSummaryString()));
      }
    }
    faults.throwIfAny(ErrorCode.SCHEMA_MISMATCH);
  }

  /**
   * Whether a format may have stored the declared type as this wider one, so that a table can be
   * read through the declaration that made it. The scan refuses a value that does not fit.
   */
  private static boolean isStoredAs(DataType declared, DataType stored) {
    return declared instanceof DataType.Decimal decimal
        ? stored.equals(new DataType.Decimal(DataType.Decimal.MAX_PRECISION, decimal.scale()))
        : declared.isInteger() && stored == Primitive.INT;
  }

  private static boolean holds(DataType declared, DataType stored) {
    if (isStoredAs(declared, stored)) {
      return true;
    } else if (declared instanceof DataType.Struct && stored instanceof DataType.Struct) {
      Schema fields = new Schema(stored.children());
      return declared.children().stream()
          .allMatch(
              field ->
                  fields
                      .find(field.name())
                      .filter(own -> holds(field.type(), own.type()))
                      .isPresent());
    } else if (!declared.isScalar()) {
      return declared.getClass() == stored.getClass()
          && IntStream.range(0, declared.children().size())
              .allMatch(
                  i -> holds(declared.children().get(i).type(), stored.children().get(i).type()));
    } else if (declared instanceof DataType.Decimal wide
        && stored instanceof DataType.Decimal own) {
      return wide.scale() >= own.scale()
          && wide.precision() - wide.scale() >= own.precision() - own.scale();
    } else if (declared.isInteger() && stored.isInteger()) {
      return ((Primitive) declared).compareTo((Primitive) stored) >= 0;
    }
    return declared.equals(stored)
        || (declared == Primitive.DOUBLE && stored == Primitive.FLOAT)
        || (declared == Primitive.STRING && stored instanceof DataType.Uuid)
        || (declared == Primitive.BINARY && stored instanceof DataType.Fixed)
        || (declared instanceof DataType.Fixed && stored == Primitive.BINARY);
  }
}
