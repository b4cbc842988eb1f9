package dev.tarn.flink.frame;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.flink.ConnectorOptions;
import dev.tarn.schema.Names;
import java.util.List;
import org.apache.flink.configuration.ConfigOption;

/**
 * How a table is written, and its layout if it has to be made. By default rows are upserted where
 * there is a key, and otherwise appended. The layouts are those of {@link dev.tarn.TableOptions}.
 */
public final class TableSpec {
  final WriteSpec write = new WriteSpec();

  /** Replaces all the rows. Only in batch. */
  public TableSpec overwrite() {
    write.overwrite();
    return set(ConnectorOptions.OVERWRITE_MODE, "table");
  }

  /** Replaces the partitions that get rows. Only in batch. */
  public TableSpec overwritePartitions() {
    write.overwrite();
    return set(ConnectorOptions.OVERWRITE_MODE, "partitions");
  }

  public TableSpec format(Format format) {
    return set(ConnectorOptions.TABLE_FORMAT, format.id());
  }

  /** The columns by which upserts, and a stream's updates and deletes, find a row. */
  public TableSpec key(String... columns) {
    write.primaryKey(columns);
    return this;
  }

  public TableSpec eventTime(String column) {
    return set(ConnectorOptions.EVENT_TIME, Names.quote(column));
  }

  public TableSpec partitionKey(String... columns) {
    write.partitionBy(columns);
    return this;
  }

  public TableSpec partitionedBy(String... transforms) {
    return set(ConnectorOptions.PARTITIONED_BY, String.join(", ", transforms));
  }

  public TableSpec clusteredBy(String... columns) {
    return set(ConnectorOptions.CLUSTERED_BY, Names.join(List.of(columns)));
  }

  public TableSpec zorderBy(String... columns) {
    return set(ConnectorOptions.ZORDER_BY, Names.join(List.of(columns)));
  }

  public TableSpec columnWeights(String... weights) {
    return set(ConnectorOptions.COLUMN_WEIGHTS, String.join(", ", weights));
  }

  public TableSpec sortOrder(String... fields) {
    return set(ConnectorOptions.SORT_ORDER, String.join(", ", fields));
  }

  public TableSpec bucketIndex(String fieldAndCount) {
    return set(ConnectorOptions.BUCKET_INDEX, fieldAndCount);
  }

  public TableSpec targetFileSize(ByteSize size) {
    return set(ConnectorOptions.TARGET_FILE_SIZE, size.bytes() + "B");
  }

  public TableSpec property(String name, String value) {
    return option(ConnectorOptions.PROPERTY_PREFIX + name, value);
  }

  /** Any other option of {@code 'connector' = 'tarn'}. */
  public TableSpec option(String key, String value) {
    write.option(key, value);
    return this;
  }

  private TableSpec set(ConfigOption<?> option, String value) {
    return option(option.key(), value);
  }
}
