package dev.tarn.engine.write;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.JavaFunction;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.Buckets;
import dev.tarn.layout.Grain;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.layout.TransformValues;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.sql.SQLException;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;

/** Computes partition values in SQL, equal to those of {@link TransformValues}. */
final class Transforms {
  /** A whole number for each value that is not null. */
  private interface Hash extends JavaFunction {
    DuckDBColumnType parameter();

    int of(DuckDBReadableVector values, long row);

    @Override
    default void register(String name, DuckDBConnection connection) throws SQLException {
      try (var function = DuckDBFunctions.scalarFunction()) {
        function
            .withName(name)
            .withParameter(parameter())
            .withReturnType(DuckDBColumnType.INTEGER)
            .withVectorizedFunction(
                (input, output) -> {
                  DuckDBReadableVector values = input.vector(0);
                  for (long row = 0, rows = input.rowCount(); row < rows; row++) {
                    if (values.isNull(row)) {
                      output.setNull(row);
                    } else {
                      output.setInt(row, of(values, row));
                    }
                  }
                })
            .register(connection);
      }
    }
  }

  private record BucketHash(DataType type, int count) implements Hash {
    boolean isNumeric() {
      return type.isInteger() || type.isTemporal() || type instanceof DataType.Time;
    }

    @Override
    public DuckDBColumnType parameter() {
      return isNumeric() ? DuckDBColumnType.BIGINT : DuckDBColumnType.VARCHAR;
    }

    @Override
    public int of(DuckDBReadableVector values, long row) {
      if (isNumeric()) {
        return TransformValues.bucket(values.getLong(row), count);
      }
      String text = values.getString(row);
      return TransformValues.bucket(
          type == Primitive.STRING
              ? new Value.Text(text)
              : type.isBytes() ? new Value.Bytes(text) : new Value.Decimal(new BigDecimal(text)),
          count);
    }
  }

  private record KeyHash(Buckets.Hash hash) implements Hash {
    @Override
    public DuckDBColumnType parameter() {
      return DuckDBColumnType.VARCHAR;
    }

    @Override
    public int of(DuckDBReadableVector values, long row) {
      return hash.of(values.getString(row));
    }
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
    BucketHash hash = new BucketHash(type, count);
    return "%s(CAST(%s AS %s))"
        .formatted(database.define("hash", hash), Sql.readable(column, type), hash.parameter());
  }

  /** The hash of a bucket index's key. */
  static String hash(Database database, String key, Buckets buckets) {
    return database.define("hash", new KeyHash(buckets.hash())) + "(" + key + ")";
  }
}
