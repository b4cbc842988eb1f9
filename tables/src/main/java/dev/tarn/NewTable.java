package dev.tarn;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Faults;
import dev.tarn.core.Format;
import dev.tarn.core.Listener;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableFormat;
import dev.tarn.layout.LayoutRules;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import dev.tarn.schema.SchemaRules;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Optional;

/** Checks and starts a table that does not exist yet. */
final class NewTable {
  private NewTable() {}

  static Handle createEmpty(Tarn tarn, Place place, Schema columns, TableOptions options) {
    Location location = place.location();
    Format format = options.format.orElse(Format.DEFAULT);
    TableFormat adapter = Formats.adapter(tarn.storage(), format);
    requireAbsent(place);
    requireEmptyFolder(tarn.storage(), location);
    TableDefinition definition =
        define(format, adapter, storable(adapter, columns, tarn.listener()), options);
    Handle table =
        start(tarn.storage(), place, format, definition).orElseThrow(() -> exists(place));
    Snapshot unborn = table.store().current();
    // Some formats write an empty table at once, and the others with its first commit.
    if (!adapter.holdsTable(location)) {
      new Commits(tarn.storage(), table)
          .loop(
              newest -> {
                requireAbsent(place);
                return table.store().alter(newest, unborn.definition());
              });
    }
    return table;
  }

  /** Applies every rule, and resolves the options' column names. */
  static TableDefinition define(
      Format format, TableFormat adapter, Schema schema, TableOptions options) {
    Faults faults = new Faults();
    SchemaRules.check(schema, faults);
    faults.throwIfAny(ErrorCode.INVALID_SCHEMA);
    LayoutRules rules = new LayoutRules(format, schema, adapter::storableName, faults);
    TableDefinition definition = rules.resolve(options.asked(schema, faults));
    rules.checkDerivedColumns(definition.layout());
    if (faults.isEmpty()) {
      faults.addAll(adapter.check(definition, Optional.empty()));
    }
    faults.throwIfAny(ErrorCode.INVALID_LAYOUT);
    return definition;
  }

  /** Empty when another process has made the table first. */
  static Optional<Handle> start(
      Storage storage, Place place, Format format, TableDefinition definition) {
    Location location = place.location();
    TableFormat adapter = Formats.adapter(storage, format);
    return new Writers(storage, location)
        .inTurn(
            () ->
                place.open().isPresent()
                    ? Optional.empty()
                    : Optional.of(
                        new Handle(location, format, adapter, place.create(adapter, definition))));
  }

  /** Columns under the names and types that a format gives them. */
  static Schema storable(TableFormat adapter, Schema columns, Listener listener) {
    return columns.map(
        field -> {
          String name = adapter.storableName(field.name());
          if (!name.equals(field.name())) {
            listener.notice(
                "The column "
                    + Names.quote(field.name())
                    + " is named "
                    + name
                    + " in the table, as the format cannot store its name.");
          }
          return field
              .renamed(name)
              .withType(
                  field.type().isScalar() ? adapter.storableType(field.type()) : field.type());
        });
  }

  /** Vacuum takes a table's folder for the table's own, so it must not hold anything else. */
  static void requireEmptyFolder(Storage storage, Location location) {
    List<String> names = storage.list(location);
    boolean foreign =
        !names.contains(Writers.FOLDER) && names.stream().anyMatch(name -> !name.startsWith("."));
    if (foreign || storage.stat(location).filter(entry -> !entry.folder()).isPresent()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          location
              + " is not a table, and is not an empty folder. Give a new or empty folder for the table, before the input files.");
    }
  }

  private static void requireAbsent(Place place) {
    if (place.open().isPresent()) {
      throw exists(place);
    }
  }

  private static TarnException exists(Place place) {
    return new TarnException(
        ErrorCode.TABLE_EXISTS,
        "there is a table at "
            + place
            + " already. Use 'tarn load' or 'tarn alter' on it, or give another path.");
  }
}
