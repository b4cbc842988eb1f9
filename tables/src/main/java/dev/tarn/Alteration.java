package dev.tarn;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Faults;
import dev.tarn.core.Listener;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import dev.tarn.layout.ColumnWeights;
import dev.tarn.layout.Layout;
import dev.tarn.layout.LayoutRules;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.SortField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.layout.Transform;
import dev.tarn.schema.ColumnChange;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import dev.tarn.schema.SchemaRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Changes to a table's layout, columns and properties, made in one commit. */
public final class Alteration {
  private final List<String> addPartitions = new ArrayList<>();
  private final List<String> dropPartitions = new ArrayList<>();
  private final List<String> addColumns = new ArrayList<>();
  private final Map<String, String> properties = new LinkedHashMap<>();
  private final Set<String> removedProperties = new LinkedHashSet<>();
  private final List<ColumnChange> columnChanges = new ArrayList<>();
  private Optional<TableDefinition> expected = Optional.empty();
  private List<String> clusteredBy = List.of();
  private List<String> zorderBy = List.of();
  private List<String> columnWeights = List.of();
  private List<String> sortOrder = List.of();
  private Optional<ByteSize> targetFileSize = Optional.empty();
  private boolean noClustering;

  /** Adds a partition field, such as {@code day(ts)}, after any drops. Iceberg. */
  public Alteration addPartition(String field) {
    addPartitions.add(field);
    return this;
  }

  /** Drops a partition field, given by its transform or its name. Iceberg. */
  public Alteration dropPartition(String field) {
    dropPartitions.add(field);
    return this;
  }

  public Alteration clusteredBy(String... columns) {
    clusteredBy = List.of(columns);
    return this;
  }

  /** Replaces the z-order or sort order. */
  public Alteration zorderBy(String... columns) {
    zorderBy = List.of(columns);
    return this;
  }

  /** Weighs the new or the present clustering or z-order columns, as in {@code ts:4}. */
  public Alteration columnWeights(String... weights) {
    columnWeights = List.of(weights);
    return this;
  }

  /** Replaces the sort order or z-order. */
  public Alteration sortOrder(String... fields) {
    sortOrder = List.of(fields);
    return this;
  }

  /** Removes the clustering, z-order or sort order. */
  public Alteration noClustering() {
    noClustering = true;
    return this;
  }

  /** Adds nullable columns, such as {@code note string}. */
  public Alteration addColumn(String column) {
    addColumns.add(column);
    return this;
  }

  public Alteration targetFileSize(ByteSize size) {
    targetFileSize = Optional.of(size);
    return this;
  }

  public Alteration property(String name, String value) {
    removedProperties.remove(name);
    properties.put(name, value);
    return this;
  }

  /** A missing property is no fault. Those on which a format's readers depend are refused. */
  public Alteration removeProperty(String name) {
    properties.remove(name);
    removedProperties.add(name);
    return this;
  }

  /** Changes a column, after all else and in the order of the calls. Iceberg. */
  public Alteration changeColumn(ColumnChange change) {
    columnChanges.add(change);
    return this;
  }

  /** Ends in CONFLICT unless, at the commit, this is still the {@link Table#definition}. */
  public Alteration expecting(TableDefinition definition) {
    expected = Optional.of(definition);
    return this;
  }

  Optional<Version> commit(Tarn tarn, Handle table) {
    Commits commits = new Commits(tarn.storage(), table);
    UnaryOperator<TableDefinition> change = before -> applyTo(table, before, tarn.listener());
    if (columnChanges.isEmpty()) {
      return commits.alter(change);
    }
    table.writable();
    return commits.loop(
        newest -> table.store().alter(newest, change.apply(newest.definition()), columnChanges));
  }

  private TableDefinition applyTo(Handle table, TableDefinition before, Listener listener) {
    if (expected.isPresent() && !expected.get().equals(Description.shown(before))) {
      throw new TarnException(
          ErrorCode.CONFLICT,
          "another writer has altered "
              + table.location()
              + ". Read it again, then repeat the change.");
    }
    Faults faults = new Faults();
    boolean reorders = !(clusteredBy.isEmpty() && zorderBy.isEmpty() && sortOrder.isEmpty());
    boolean repartitions = !(addPartitions.isEmpty() && dropPartitions.isEmpty());
    if (!reorders
        && !repartitions
        && !noClustering
        && columnWeights.isEmpty()
        && addColumns.isEmpty()
        && properties.isEmpty()
        && removedProperties.isEmpty()
        && columnChanges.isEmpty()
        && targetFileSize.isEmpty()) {
      faults.add("nothing to alter. Give a change, such as --add-column \"note string\".");
    } else if (reorders && noClustering) {
      faults.add(
          "--no-clustering contradicts a new clustering, z-order or sort order. Keep one of them.");
    }
    Schema schema = before.schema().plus(newColumns(table, faults, listener));
    SchemaRules.check(schema, faults);
    LayoutRules rules = table.rules(schema, faults);
    Layout layout = before.layout();
    if (reorders || noClustering) {
      layout =
          layout
              .withClusteredBy(clusteredBy)
              .withZorderBy(zorderBy)
              .withSortOrder(faults.parse(sortOrder, SortField::parse));
    }
    if (!columnWeights.isEmpty()) {
      layout = layout.withWeights(ColumnWeights.parse(columnWeights, layout.boxColumns(), faults));
    }
    if (repartitions && rules.canRepartition()) {
      layout = repartitioned(layout, faults);
    }
    TableOptions.checkProperties(properties, faults);
    Map<String, String> merged = new TreeMap<>(before.properties());
    merged.putAll(properties);
    for (String name : removedProperties) {
      if (merged.remove(name) != null && name.matches("(?is)(tarn|delta|hoodie|schema)\\..*")) {
        faults.add(
            "the property "
                + name
                + " may say how the table's files are read. Set it instead of removing it.");
      }
    }
    TableDefinition next =
        rules.resolve(
            new TableDefinition(
                schema,
                layout,
                before.key(),
                before.eventTime(),
                targetFileSize.or(before::targetFileSize),
                merged),
            before);
    if (faults.isEmpty()) {
      faults.addAll(table.adapter().check(next, Optional.of(before)));
    }
    faults.throwIfAny(ErrorCode.INVALID_LAYOUT);
    return next;
  }

  private List<Field> newColumns(Handle table, Faults faults, Listener listener) {
    List<Field> fields =
        faults.parse(addColumns, Schema::parse).stream()
            .flatMap(added -> added.fields().stream())
            .toList();
    fields.stream()
        .filter(field -> !field.nullable())
        .forEach(
            field ->
                faults.add(
                    "the new column "
                        + Names.quote(field.name())
                        + " is null in existing rows. Leave out 'not null'."));
    return NewTable.storable(table.adapter(), new Schema(fields), listener).fields();
  }

  private Layout repartitioned(Layout layout, Faults faults) {
    List<PartitionField> fields = new ArrayList<>(layout.partitions());
    for (String text : dropPartitions) {
      if (!fields.removeIf(field -> field.name().equalsIgnoreCase(Names.unquote(text)))) {
        for (PartitionField dropped : faults.parse(List.of(text), PartitionField::parse)) {
          if (!fields.removeIf(field -> field.call().equalsIgnoreCase(dropped.call()))) {
            faults.add(
                "the table is not partitioned by "
                    + dropped.call()
                    + ". Its partition fields are: "
                    + (layout.partitions().isEmpty() ? "none" : layout.partitions())
                    + ".");
          }
        }
      }
    }
    for (PartitionField added : faults.parse(addPartitions, PartitionField::parse)) {
      if (added.transform() instanceof Transform.AlwaysNull) {
        faults.add(
            "adding "
                + added.call()
                + " would partition nothing. To stop using a field, use --drop-partition.");
      }
      fields.add(added);
    }
    boolean plain =
        !layout.partitionKey().isEmpty()
            && fields.stream().allMatch(field -> field.isIdentity() && !field.isAliased());
    return layout
        .withPartitionKey(plain ? fields.stream().map(PartitionField::column).toList() : List.of())
        .withPartitionedBy(plain ? List.of() : fields);
  }
}
