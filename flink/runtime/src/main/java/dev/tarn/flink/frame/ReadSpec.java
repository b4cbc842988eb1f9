package dev.tarn.flink.frame;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.ReadOptions;
import dev.tarn.core.TarnException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.types.utils.TypeConversions;

/** What a reader is told beyond the path. */
public final class ReadSpec {
  Optional<Schema> schema = Optional.empty();
  ReadOptions text = ReadOptions.DEFAULTS;
  Optional<Duration> monitorInterval = Optional.empty();
  List<String> partitionBy = List.of();
  final List<Consumer<Schema.Builder>> additions = new ArrayList<>();
  final Options options = new Options();

  /** The columns to read, in Flink's SQL: {@code id BIGINT, name STRING}. */
  public ReadSpec schema(String columns) {
    return schema(Schema.newBuilder().fromRowDataType(rowType(columns)).build());
  }

  /** The same with a primary key or metadata columns. */
  public ReadSpec schema(Schema columns) {
    schema = Optional.of(columns);
    return this;
  }

  /** Settles what a text file leaves open, such as its delimiter or the order in its dates. */
  public ReadSpec text(ReadOptions settings) {
    text = settings;
    return this;
  }

  public ReadSpec computedColumn(String name, String sql) {
    additions.add(columns -> columns.columnByExpression(name, sql));
    return this;
  }

  /**
   * Makes a timestamp of precision 0 to 3 the event time, which windows over a stream need.
   *
   * @param delay how far out of order rows may be; windows drop those that are later
   */
  public ReadSpec watermark(String column, Duration delay) {
    String sql = FlinkSql.name(column) + " - " + FlinkSql.interval(delay);
    additions.add(columns -> columns.watermark(column, sql));
    return this;
  }

  /** Watches the folder for new files, for ever. Flink's own readers do this, and need a schema. */
  public ReadSpec monitorInterval(Duration interval) {
    monitorInterval = Optional.of(interval);
    return this;
  }

  /** The columns that a watched folder, or another connector, keeps in key=value folders. */
  public ReadSpec partitionBy(String... columns) {
    partitionBy = List.of(columns);
    return this;
  }

  /** One of the connector's own options. */
  public ReadSpec option(String key, String value) {
    options.set(key, value);
    return this;
  }

  static DataType rowType(String columns) {
    try {
      return TypeConversions.fromLogicalToDataType(
          LogicalTypeParser.parse("ROW<" + columns + ">", ReadSpec.class.getClassLoader()));
    } catch (ValidationException | org.apache.flink.table.api.TableException e) {
      throw new TarnException(
          ErrorCode.INVALID_SCHEMA,
          "cannot read the columns '"
              + columns
              + "'. Write names and Flink's types, as in id BIGINT, `at` TIMESTAMP(3).",
          e);
    }
  }
}
