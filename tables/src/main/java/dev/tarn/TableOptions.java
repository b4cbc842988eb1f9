package dev.tarn;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Faults;
import dev.tarn.core.Format;
import dev.tarn.core.TarnException;
import dev.tarn.format.TarnProperties;
import dev.tarn.layout.BucketIndex;
import dev.tarn.layout.ColumnWeights;
import dev.tarn.layout.Layout;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.SortField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table's format, layout and settings. What is given when a table is made is stored in it. Texts
 * are checked when they are used, and all their faults are reported at once.
 */
public final class TableOptions {
  Optional<Format> format = Optional.empty();
  List<String> key = List.of();
  Optional<String> eventTime = Optional.empty();
  Optional<ByteSize> targetFileSize = Optional.empty();
  final Map<String, String> properties = new LinkedHashMap<>();

  private List<String> partitionKey = List.of();
  private List<String> partitionedBy = List.of();
  private List<String> clusteredBy = List.of();
  private List<String> zorderBy = List.of();
  private List<String> columnWeights = List.of();
  private List<String> sortOrder = List.of();
  private List<String> bucketIndex = List.of();

  /** A new table is Iceberg unless this says otherwise. */
  public TableOptions format(Format value) {
    format = Optional.of(value);
    return this;
  }

  /** Partitions by the plain values of columns. All formats. */
  public TableOptions partitionKey(String... columns) {
    partitionKey = List.of(columns);
    return this;
  }

  /**
   * Partitions by transforms, such as {@code day(ts)} and {@code bucket(16, id)}. Iceberg and Hudi.
   */
  public TableOptions partitionedBy(String... fields) {
    partitionedBy = List.of(fields);
    return this;
  }

  /** Liquid clustering on up to four columns. Delta. */
  public TableOptions clusteredBy(String... columns) {
    clusteredBy = List.of(columns);
    return this;
  }

  /** Z-order on up to four columns. Iceberg and Hudi. */
  public TableOptions zorderBy(String... columns) {
    zorderBy = List.of(columns);
    return this;
  }

  /** Cuts some clustering or z-order columns more finely than the others, as in {@code ts:4}. */
  public TableOptions columnWeights(String... weights) {
    columnWeights = List.of(weights);
    return this;
  }

  /** Sorts by fields such as {@code ts desc nulls last}. Iceberg. */
  public TableOptions sortOrder(String... fields) {
    sortOrder = List.of(fields);
    return this;
  }

  /** Hashes a key column to a fixed number of files a partition, as in {@code id:16}. Hudi. */
  public TableOptions bucketIndex(String fieldAndCount) {
    bucketIndex = List.of(fieldAndCount);
    return this;
  }

  /** The columns by which upserts and deletes find a row. */
  public TableOptions key(String... columns) {
    key = List.of(columns);
    return this;
  }

  /** The column whose newest value wins an upsert. */
  public TableOptions eventTime(String column) {
    eventTime = Optional.of(column);
    return this;
  }

  public TableOptions targetFileSize(ByteSize size) {
    targetFileSize = Optional.of(size);
    return this;
  }

  /** Sets one of the format's own properties. */
  public TableOptions property(String name, String value) {
    properties.put(name, value);
    return this;
  }

  /** What was asked for, with its column names as they were typed. */
  TableDefinition asked(Schema schema, Faults faults) {
    Layout layout =
        new Layout(
            partitionKey,
            faults.parse(partitionedBy, PartitionField::parse),
            clusteredBy,
            zorderBy,
            faults.parse(sortOrder, SortField::parse),
            faults.parse(bucketIndex, BucketIndex::parse).stream().findFirst());
    layout = layout.withWeights(ColumnWeights.parse(columnWeights, layout.boxColumns(), faults));
    checkProperties(properties, faults);
    return new TableDefinition(schema, layout, key, eventTime, targetFileSize, properties);
  }

  static void checkProperties(Map<String, String> properties, Faults faults) {
    try {
      MaintainOptions.vacuumAge(properties);
      MaintainOptions.wantsOptimize(properties);
    } catch (TarnException e) {
      faults.add(String.valueOf(e.getMessage()));
    }
    for (String name : properties.keySet()) {
      if (name.isBlank()) {
        faults.add("a property has no name. Write name=value.");
      } else if (Names.fold(name).startsWith(TarnProperties.PREFIX)
          && !name.equals(TarnProperties.MERGE_FILE_GROUPS)) {
        faults.add(
            "the property "
                + name
                + " is Tarn's own record of the layout. Use the layout flags instead.");
      }
    }
  }
}
