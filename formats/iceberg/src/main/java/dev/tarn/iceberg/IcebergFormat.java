package dev.tarn.iceberg;

import dev.tarn.core.Location;
import dev.tarn.format.KeptBounds;
import dev.tarn.format.MetadataPointer;
import dev.tarn.format.TableFormat;
import dev.tarn.format.TableStore;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableProperties;

/** Iceberg tables that live in a folder, as Spark's Hadoop catalog keeps them, or in a catalog. */
public final class IcebergFormat implements TableFormat {
  /** As in the default metrics mode. */
  private static final int TEXT_BOUND = 16;

  private final Storage storage;

  public IcebergFormat(Storage storage) {
    this.storage = storage;
  }

  @Override
  public boolean holdsTable(Location location) {
    return new MetadataFolder(storage, location).newest().isPresent();
  }

  /** The newest metadata file in a table's folder, for a catalog to point to. */
  public Optional<Location> currentMetadata(Location location) {
    return new MetadataFolder(storage, location).newest().map(MetadataFolder.Entry::location);
  }

  @Override
  public TableStore open(Location location) {
    return new IcebergStore(new FolderLedger(new MetadataFolder(storage, location)));
  }

  @Override
  public TableStore create(Location location, TableDefinition definition) {
    return new IcebergStore(new FolderLedger(new MetadataFolder(storage, location)), definition);
  }

  @Override
  public TableStore open(Location location, MetadataPointer pointer) {
    return new IcebergStore(new PointerLedger(new MetadataFolder(storage, location), pointer));
  }

  @Override
  public TableStore create(Location location, TableDefinition definition, MetadataPointer pointer) {
    return new IcebergStore(
        new PointerLedger(new MetadataFolder(storage, location), pointer), definition);
  }

  @Override
  public DataType storableType(DataType type) {
    return type == DataType.Primitive.TINYINT || type == DataType.Primitive.SMALLINT
        ? DataType.Primitive.INT
        : type;
  }

  @Override
  public KeptBounds keptBounds() {
    return new KeptBounds(
        TEXT_BOUND,
        TableProperties.METRICS_MAX_INFERRED_COLUMN_DEFAULTS_DEFAULT,
        /* ofBooleans= */ true,
        /* fixedColumns= */ false);
  }

  @Override
  public boolean canWiden(TableDefinition table, DataType from, DataType to) {
    if (from instanceof DataType.Decimal narrow && to instanceof DataType.Decimal wide) {
      return narrow.scale() == wide.scale() && narrow.precision() < wide.precision();
    }
    return (from == DataType.Primitive.INT && to == DataType.Primitive.BIGINT)
        || (from == DataType.Primitive.FLOAT && to == DataType.Primitive.DOUBLE);
  }

  @Override
  public List<String> check(TableDefinition definition, Optional<TableDefinition> before) {
    return DefinitionRules.faults(definition, before);
  }
}
