package dev.tarn.engine.write;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.layout.Grain;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.layout.TransformValues;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;

/** Computes partition values in SQL, equal to those of {@link TransformValues}. */
final class Transforms {
  private interface Hash {
    int of(DuckDBReadableVector values, long row);
  }

  private Transforms() {}

  static String sql(Database database, PartitionField field, DataType type) {
    String column = Sql.name(field.column());
    Transform transform = field.transform();
    if (transform instanceof Transform.Identity) {
      return column;
    } else if (transform instanceof Transform.Bucket bucket) {
      return bucket(database, column, type, bucket.count());
    } else if (transform instanceof Transform.Truncate truncate) {
      return truncate(column, type, truncate.width());
    } else if (transform instanceof Transform.Time time) {
      return "CAST(" + sinceEpoch(column, type, time.grain()) + " AS INT)";
    } else if (transform instanceof Transform.Calendar calendar) {
      return calendar(column, type, calendar.grain());
    } else if (transform instanceof Transform.AlwaysNull) {
      return Sql.cast("NULL", type);
    }
    throw new TarnException(
        ErrorCode.UNSUPPORTED, "Tarn cannot write through the partition field " + field + ".");
  }

  static String calendar(String column, DataType type, Grain grain) {
    return "CAST(" + grain + "(" + utc(column, type) + ") AS INT)";
  }

  // Going through the number avoids the calendar library, which is many times slower.
  private static String utc(String column, DataType type) {
    return type == Primitive.TIMESTAMPTZ ? "make_timestamp(epoch_us(" + column + "))" : column;
  }

  private static String sinceEpoch(String column, DataType type, Grain grain) {
    String time = utc(column, type);
    String days = "(CAST(" + time + " AS DATE) - DATE '1970-01-01')";
    return switch (grain) {
      case YEAR -> "year(" + time + ") - 1970";
      case MONTH -> "(year(" + time + ") - 1970) * 12 + month(" + time + ") - 1";
      case DAY -> days;
      case HOUR -> days + " * 24 + hour(" + time + ")";
      case WEEK -> throw new IllegalArgumentException("Iceberg has no week transform");
    };
  }

  private static String truncate(String column, DataType type, int width) {
    if (type == Primitive.STRING) {
      return "left(" + column + ", " + width + ")";
    } else if (type == Primitive.BINARY) {
      return "array_slice(" + column + ", 1, " + width + ")";
    }
    String step =
        type instanceof DataType.Decimal decimal
            ? "CAST('"
                + BigDecimal.valueOf(width, decimal.scale()).toPlainString()
                + "' AS DECIMAL(38, "
                + decimal.scale()
                + "))"
            : "CAST(" + width + " AS BIGINT)";
    return Sql.cast(column + " - ((" + column + " % " + step + ") + " + step + ") % " + step, type);
  }

  private static String bucket(Database database, String column, DataType type, int count) {
    if (type.isInteger() || type.isTemporal() || type instanceof DataType.Time) {
      return call(
          database,
          DuckDBColumnType.BIGINT,
          "CAST(" + Sql.readable(column, type) + " AS BIGINT)",
          (values, row) -> TransformValues.bucket(values.getLong(row), count));
    }
    Function<String, Value> parse =
        type == Primitive.STRING
            ? Value.Text::new
            : type.isBytes() ? Value.Bytes::new : text -> new Value.Decimal(new BigDecimal(text));
    return hash(
        database,
        "CAST(" + Sql.readable(column, type) + " AS VARCHAR)",
        text -> TransformValues.bucket(parse.apply(text), count));
  }

  /** Calls Java for each text that is not null. */
  static String hash(Database database, String text, ToIntFunction<String> hash) {
    return call(
        database,
        DuckDBColumnType.VARCHAR,
        text,
        (values, row) -> hash.applyAsInt(values.getString(row)));
  }

  private static String call(
      Database database, DuckDBColumnType parameter, String argument, Hash hash) {
    String name = database.newName("hash");
    database.with(
        connection -> {
          try (var function = DuckDBFunctions.scalarFunction()) {
            return function
                .withName(name)
                .withParameter(parameter)
                .withReturnType(DuckDBColumnType.INTEGER)
                .withVectorizedFunction(
                    (input, output) -> {
                      DuckDBReadableVector values = input.vector(0);
                      for (long row = 0, rows = input.rowCount(); row < rows; row++) {
                        if (values.isNull(row)) {
                          output.setNull(row);
                        } else {
                          output.setInt(row, hash.of(values, row));
                        }
                      }
                    })
                .register(connection);
          }
        });
    return name + "(" + argument + ")";
  }
}
