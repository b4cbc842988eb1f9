package dev.tarn.layout;

import static java.util.stream.Collectors.joining;

import dev.tarn.schema.Names;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * How a table's rows are arranged. Each axis is its own part; an empty list means "not used".
 *
 * @param weights the {@link ColumnWeights} of the clustering or z-order
 */
public record Layout(
    List<String> partitionKey,
    List<PartitionField> partitionedBy,
    List<String> clusteredBy,
    List<String> zorderBy,
    List<SortField> sortOrder,
    Optional<BucketIndex> bucketIndex,
    List<Integer> weights) {
  public static final Layout NONE =
      new Layout(List.of(), List.of(), List.of(), List.of(), List.of(), Optional.empty());

  public Layout {
    partitionKey = List.copyOf(partitionKey);
    partitionedBy = List.copyOf(partitionedBy);
    clusteredBy = List.copyOf(clusteredBy);
    zorderBy = List.copyOf(zorderBy);
    sortOrder = List.copyOf(sortOrder);
    weights =
        weights.size() == (clusteredBy.isEmpty() ? zorderBy : clusteredBy).size()
            ? ColumnWeights.normal(weights)
            : List.of();
  }

  /** A layout whose columns are cut evenly. */
  public Layout(
      List<String> partitionKey,
      List<PartitionField> partitionedBy,
      List<String> clusteredBy,
      List<String> zorderBy,
      List<SortField> sortOrder,
      Optional<BucketIndex> bucketIndex) {
    this(partitionKey, partitionedBy, clusteredBy, zorderBy, sortOrder, bucketIndex, List.of());
  }

  public Layout withPartitionKey(List<String> columns) {
    return new Layout(
        columns, partitionedBy, clusteredBy, zorderBy, sortOrder, bucketIndex, weights);
  }

  public Layout withPartitionedBy(List<PartitionField> fields) {
    return new Layout(partitionKey, fields, clusteredBy, zorderBy, sortOrder, bucketIndex, weights);
  }

  public Layout withClusteredBy(List<String> columns) {
    return new Layout(partitionKey, partitionedBy, columns, zorderBy, sortOrder, bucketIndex);
  }

  public Layout withZorderBy(List<String> columns) {
    return new Layout(partitionKey, partitionedBy, clusteredBy, columns, sortOrder, bucketIndex);
  }

  public Layout withSortOrder(List<SortField> fields) {
    return new Layout(
        partitionKey, partitionedBy, clusteredBy, zorderBy, fields, bucketIndex, weights);
  }

  public Layout withBucketIndex(Optional<BucketIndex> index) {
    return new Layout(
        partitionKey, partitionedBy, clusteredBy, zorderBy, sortOrder, index, weights);
  }

  /** Weighs the present clustering or z-order. Setting either anew makes the weights even. */
  public Layout withWeights(List<Integer> others) {
    return new Layout(
        partitionKey, partitionedBy, clusteredBy, zorderBy, sortOrder, bucketIndex, others);
  }

  /** The columns of the clustering or the z-order. */
  public List<String> boxColumns() {
    return clusteredBy.isEmpty() ? zorderBy : clusteredBy;
  }

  /** The weights as texts such as {@code ts:4}; none when they are even. */
  public List<String> columnWeights() {
    return ColumnWeights.spell(boxColumns(), weights);
  }

  /** The partition fields, whichever of the two ways they were given in. */
  public List<PartitionField> partitions() {
    return Stream.concat(
            partitionKey.stream().map(PartitionField::identity), partitionedBy.stream())
        .toList();
  }

  /** The order of rows within a partition. */
  public Ordering ordering() {
    if (!sortOrder.isEmpty()) {
      return new Ordering.Sorted(sortOrder);
    }
    return boxColumns().isEmpty() ? Ordering.NONE : new Ordering.Clustered(boxColumns(), weights);
  }

  /** The flags that would ask for this layout. */
  @Override
  public String toString() {
    StringJoiner flags = new StringJoiner(" ").setEmptyValue("none");
    BiConsumer<String, Stream<?>> add =
        (flag, parts) -> {
          String value = parts.map(Object::toString).collect(joining(","));
          if (!value.isEmpty()) {
            flags.add(
                flag
                    + " "
                    + (value.matches("[\\w,:]+")
                        ? value
                        : "'" + value.replace("'", "'\\''") + "'"));
          }
        };
    add.accept("--partition-key", partitionKey.stream().map(Names::quote));
    add.accept("--partitioned-by", partitionedBy.stream());
    add.accept("--clustered-by", clusteredBy.stream().map(Names::quote));
    add.accept("--zorder-by", zorderBy.stream().map(Names::quote));
    add.accept("--column-weights", columnWeights().stream());
    add.accept("--sort-order", sortOrder.stream());
    add.accept("--bucket-index", bucketIndex.stream());
    return flags.toString();
  }
}
