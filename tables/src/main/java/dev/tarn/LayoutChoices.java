package dev.tarn;

import dev.tarn.core.Faults;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.KeptBounds;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.Feature;
import dev.tarn.layout.Layout;
import dev.tarn.layout.LayoutRules;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.layout.Transform;
import dev.tarn.plan.Arrangement;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Which layouts a table can take, how its format spells them, and what statistics it would keep.
 */
final class LayoutChoices {
  private final Handle table;
  private final Snapshot snapshot;
  private final TableDefinition definition;
  private final boolean isNew;
  private final KeptBounds bounds;
  private final Map<ColumnPath, Boolean> bounded = new ConcurrentHashMap<>();

  LayoutChoices(Handle table, Snapshot snapshot, boolean isNew) {
    this.table = table;
    this.snapshot = snapshot;
    this.definition = snapshot.definition();
    this.isNew = isNew;
    this.bounds = table.adapter().keptBounds();
  }

  /** Delta keeps no order for a partitioned table, though an optimize can be given one. */
  boolean isStorable() {
    return has(Feature.ZORDER_BY) || snapshot.partitionFields().isEmpty();
  }

  private boolean has(Feature feature) {
    return feature.isIn(table.format());
  }

  boolean allows(Arrangement arrangement) {
    boolean repartitions = !arrangement.partitions().equals(snapshot.partitionFields());
    Faults faults = new Faults();
    LayoutRules rules = table.rules(definition.schema(), faults);
    if ((repartitions && !(isNew || rules.canRepartition()))
        || (repartitions && arrangement.partitions().stream().anyMatch(this::isOtherFormats))
        || !arrangement.ordering().columns().stream().allMatch(this::canOrder)) {
      return false;
    }
    Layout layout = spell(arrangement);
    if (!isStorable()) {
      return layout.sortOrder().isEmpty();
    }
    TableDefinition next =
        rules.resolve(
            definition
                .withLayout(layout)
                .withEventTime(eventTime(layout).or(definition::eventTime)),
            definition);
    if (isNew) {
      rules.checkDerivedColumns(layout);
    }
    return faults.isEmpty()
        && (isNew
                ? table.adapter().check(next.withProperties(Map.of()), Optional.empty())
                : table.adapter().check(next, Optional.of(definition)))
            .isEmpty();
  }

  private boolean isOtherFormats(PartitionField field) {
    return has(Feature.CALENDAR_COLUMNS)
        ? field.transform() instanceof Transform.Time
        : field.transform() instanceof Transform.Calendar;
  }

  /** Readers skip files only by columns whose bounds the format keeps. */
  private boolean canOrder(String column) {
    return isBoundable(column)
        && (isNew
            || !bounds.fixedColumns()
            || (hasBounds(ColumnPath.of(column))
                && (isEarly(column) || definition.layout().zorderBy().contains(column))));
  }

  private boolean isBoundable(String column) {
    DataType type = definition.schema().field(column).type();
    return !type.isBytes() && (bounds.ofBooleans() || type != DataType.Primitive.BOOLEAN);
  }

  Layout spell(Arrangement arrangement) {
    Layout layout = partitioned(arrangement.partitions());
    Ordering ordering = arrangement.ordering();
    if (ordering instanceof Ordering.Sorted sorted
        && (has(Feature.SORT_ORDER) || sorted.fields().size() > 1)) {
      return layout.withSortOrder(sorted.fields());
    }
    return (has(Feature.CLUSTERED_BY) && isStorable()
            ? layout.withClusteredBy(ordering.columns())
            : layout.withZorderBy(ordering.columns()))
        .withWeights(ordering instanceof Ordering.Clustered boxes ? boxes.weights() : List.of());
  }

  private Layout partitioned(List<PartitionField> fields) {
    Layout present = definition.layout();
    if (fields.equals(snapshot.partitionFields())) {
      return Layout.NONE
          .withPartitionKey(present.partitionKey())
          .withPartitionedBy(present.partitionedBy());
    } else if (fields.stream().allMatch(PartitionField::isIdentity)
        && (isNew || !present.partitionKey().isEmpty())) {
      return Layout.NONE.withPartitionKey(fields.stream().map(PartitionField::column).toList());
    }
    return Layout.NONE.withPartitionedBy(
        fields.stream()
            .map(
                field ->
                    field.transform() instanceof Transform.Calendar part
                        ? PartitionField.of(new Transform.Time(part.grain()), field.column())
                        : field)
            .toList());
  }

  Optional<String> eventTime(Layout layout) {
    return layout.partitionedBy().stream()
        .filter(
            field ->
                isNew
                    && has(Feature.CALENDAR_COLUMNS)
                    && field.transform() instanceof Transform.Time)
        .map(PartitionField::column)
        .findFirst();
  }

  /** A simulated file with no more statistics than the table would keep of it. */
  DataFile asStored(DataFile file, Layout layout) {
    Map<ColumnPath, ColumnStats> kept = new HashMap<>(file.stats());
    kept.replaceAll(
        (column, stats) -> {
          if (layout.ordering().columns().containsAll(column.names())) {
            return stats;
          } else if (!hasBounds(column)) {
            return new ColumnStats(null, null, stats.nulls(), null);
          }
          return stats.shortened(bounds.textLength());
        });
    return new DataFile(
        file.location(), file.rows(), file.bytes(), file.partition(), kept, file.pending());
  }

  private boolean hasBounds(ColumnPath column) {
    return bounded.computeIfAbsent(
        column,
        unseen -> {
          String name = column.names().get(0);
          return isBoundable(name)
              && (isEarly(name)
                  || snapshot.files().stream()
                      .anyMatch(file -> file.statsOf(column).min() != null));
        });
  }

  private boolean isEarly(String column) {
    return definition.schema().names().indexOf(column) < bounds.columns();
  }
}
