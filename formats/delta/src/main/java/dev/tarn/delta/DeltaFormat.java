package dev.tarn.delta;

import dev.tarn.core.Location;
import dev.tarn.format.KeptBounds;
import dev.tarn.format.TableFormat;
import dev.tarn.format.TableStore;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Optional;

/** Delta Lake tables, found by their path. */
public final class DeltaFormat implements TableFormat {
  private final Storage storage;

  public DeltaFormat(Storage storage) {
    this.storage = storage;
  }

  @Override
  public boolean holdsTable(Location location) {
    return new LogFolder(storage, location).holdsTable();
  }

  @Override
  public TableStore open(Location location) {
    return new DeltaStore(new LogFolder(storage, location), Optional.empty());
  }

  @Override
  public TableStore create(Location location, TableDefinition definition) {
    return new DeltaStore(new LogFolder(storage, location), Optional.of(definition));
  }

  /** Spark 3.5 reads no other widening, and these only in a table that has asked for them. */
  @Override
  public KeptBounds keptBounds() {
    return new KeptBounds(
        StatsWriter.TEXT_LENGTH,
        IndexedColumns.DEFAULT_COUNT,
        /* ofBooleans= */ false,
        /* fixedColumns= */ false);
  }

  @Override
  public boolean canWiden(TableDefinition table, DataType from, DataType to) {
    return Settings.isOn(table.properties(), Settings.TYPE_WIDENING)
        && SchemaWriter.isWidening(from, to);
  }

  @Override
  public List<String> check(TableDefinition definition, Optional<TableDefinition> before) {
    return DefinitionCheck.faults(definition, before);
  }
}
