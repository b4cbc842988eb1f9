package dev.tarn;

import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Faults;
import dev.tarn.core.TarnException;
import dev.tarn.engine.input.Target;
import dev.tarn.engine.write.RowKey;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableFormat;
import dev.tarn.layout.Layout;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.layout.Transform;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import dev.tarn.schema.SchemaRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a load's options mean for a table that exists.
 *
 * @param key the table's own, or else the one given for this load
 */
record LoadTarget(Handle table, RowKey key, LoadOptions options) {
  /**
   * Refuses options that contradict the table, so that a repeated command works and a wrong one
   * does not.
   */
  static LoadTarget of(Handle table, Snapshot snapshot, LoadOptions options) {
    TableDefinition stored = snapshot.definition();
    Faults faults = new Faults();
    options
        .table
        .format
        .filter(format -> format != table.format())
        .ifPresent(
            format ->
                faults.add(
                    table.location()
                        + " is in the "
                        + table.format().title()
                        + " format, not "
                        + format.title()
                        + ". Leave out --format, or give another path."));
    faults.throwIfAny(ErrorCode.INVALID_USAGE);
    TableDefinition typed = options.table.asked(stored.schema(), faults);
    TableDefinition asked =
        table
            .rules(stored.schema(), faults)
            .resolve(
                typed
                    .withKey(typed.key().isEmpty() ? stored.key() : typed.key())
                    .withEventTime(typed.eventTime().or(stored::eventTime)),
                stored);
    if (faults.isEmpty() && !agrees(asked.layout(), stored.layout())) {
      faults.add(
          "the table's layout is "
              + stored.layout()
              + ", not "
              + asked.layout()
              + ". Leave the layout flags out, or change the layout with 'tarn alter'.");
    }
    if (!stored.key().isEmpty() && !Set.copyOf(asked.key()).equals(Set.copyOf(stored.key()))) {
      faults.add("the table's key is " + Names.join(stored.key()) + ". Leave out --key.");
    }
    if (stored.eventTime().isPresent() && !asked.eventTime().equals(stored.eventTime())) {
      faults.add(
          "the table's event time is "
              + Names.quote(stored.eventTime().get())
              + ". Leave out --event-time.");
    }
    boolean keyed =
        options.mode == LoadOptions.Mode.UPSERT || options.mode == LoadOptions.Mode.DELETE;
    if (keyed && asked.key().isEmpty()) {
      faults.add("the table has no key to find rows by. Give --key.");
    } else if (!keyed
        && !(asked.key().isEmpty() == stored.key().isEmpty()
            && asked.eventTime().equals(stored.eventTime()))) {
      faults.add(
          "the table was made without that --key or --event-time, which only an upsert or delete can add for itself. Leave it out.");
    }
    faults.throwIfAny(ErrorCode.INVALID_LAYOUT);
    return new LoadTarget(table, new RowKey(asked.key(), asked.eventTime()), options);
  }

  private static boolean agrees(Layout asked, Layout stored) {
    // A load that names the columns alone follows the stored weights.
    Layout compared = asked.weights().isEmpty() ? stored.withWeights(List.of()) : stored;
    return (asked.partitions().isEmpty() || asked.partitions().equals(stored.partitions()))
        && (asked.ordering().equals(Ordering.NONE) || asked.ordering().equals(compared.ordering()))
        && (asked.bucketIndex().isEmpty() || asked.bucketIndex().equals(stored.bucketIndex()));
  }

  /** What the input has to look like: the table's columns, without those that Tarn derives. */
  Target input(Snapshot snapshot) {
    TableDefinition stored = snapshot.definition();
    Set<String> derived =
        snapshot.partitionFields().stream()
            .filter(field -> field.transform() instanceof Transform.Calendar)
            .map(PartitionField::name)
            .collect(toSet());
    boolean deletes = options.mode == LoadOptions.Mode.DELETE;
    List<Field> fields =
        stored.schema().fields().stream()
            .filter(
                field ->
                    deletes
                        ? key.columns().contains(field.name())
                        : !derived.contains(field.name()))
            .toList();
    TableFormat adapter = table.adapter();
    return new Target(
        Optional.of(new Schema(fields)),
        deletes ? Target.Fit.SUBSET : options.mergeSchema ? Target.Fit.MERGE : Target.Fit.EXACT,
        adapter::storableName,
        adapter::storableType,
        (from, to) -> adapter.canWiden(stored, from, to),
        key.columns(),
        deletes ? Map.of() : snapshot.writeDefaults(),
        true);
  }

  /** The table with the input's new columns and types, and the load's properties. */
  TableDefinition evolved(TableDefinition stored, Schema before, Schema input) {
    List<Field> fields = new ArrayList<>();
    for (Field field : stored.schema().fields()) {
      Optional<Field> widened =
          input
              .find(field.name())
              .filter(
                  staged ->
                      before.find(field.name()).isPresent() && !before.fields().contains(staged));
      if (widened.isPresent() && !before.fields().contains(field)) {
        // Another writer changed the column since the input was checked against it.
        throw new TarnException(
            ErrorCode.CONFLICT,
            "another writer changed the column "
                + Names.quote(field.name())
                + ". Nothing was loaded; try again.");
      }
      fields.add(widened.orElse(field));
    }
    input.fields().stream()
        .filter(field -> before.find(field.name()).isEmpty())
        .filter(field -> stored.schema().find(field.name()).isEmpty())
        .forEach(fields::add);
    Map<String, String> properties = new TreeMap<>(stored.properties());
    properties.putAll(options.table.properties);
    TableDefinition next = stored.withSchema(new Schema(fields)).withProperties(properties);
    if (!next.equals(stored)) {
      Faults faults = new Faults();
      SchemaRules.check(next.schema(), faults);
      faults.addAll(table.adapter().check(next, Optional.of(stored)));
      faults.throwIfAny(ErrorCode.INVALID_SCHEMA);
    }
    return next;
  }
}
