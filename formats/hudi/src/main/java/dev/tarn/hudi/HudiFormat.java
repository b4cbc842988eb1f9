package dev.tarn.hudi;

import dev.tarn.core.Location;
import dev.tarn.format.KeptBounds;
import dev.tarn.format.TableFormat;
import dev.tarn.format.TableStore;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Optional;

/** Apache Hudi. New tables are version 9, with a metadata table that holds column statistics. */
public final class HudiFormat implements TableFormat {
  private final Storage storage;

  public HudiFormat(Storage storage) {
    this.storage = storage;
  }

  @Override
  public boolean holdsTable(Location location) {
    return new TableFolder(storage, location).holdsTable();
  }

  @Override
  public TableStore open(Location location) {
    return new HudiStore(new TableFolder(storage, location), null);
  }

  @Override
  public TableStore create(Location location, TableDefinition definition) {
    TableFolder folder = new TableFolder(storage, location, true);
    return new HudiStore(folder, new NewTable(folder, definition));
  }

  @Override
  public String storableName(String name) {
    return avroName(name);
  }

  static String avroName(String name) {
    String legal = name.replaceAll("[^\\p{L}\\p{Nd}_]|[\\x{10000}-\\x{10FFFF}]", "_");
    return legal.isEmpty() || Character.isDigit(legal.charAt(0)) ? "_" + legal : legal;
  }

  @Override
  public DataType storableType(DataType type) {
    return type == DataType.Primitive.TINYINT || type == DataType.Primitive.SMALLINT
        ? DataType.Primitive.INT
        : type;
  }

  @Override
  public boolean hasUniqueKeys() {
    return true;
  }

  @Override
  public List<String> keySeparators(List<String> key) {
    return key.stream().skip(1).map(KeyGenerator::separatorBefore).toList();
  }

  @Override
  public boolean restoresByCopy() {
    return true;
  }

  @Override
  public KeptBounds keptBounds() {
    return new KeptBounds(
        StatsRecords.SHORT_TEXT,
        StatsIndex.SPARK_COLUMNS,
        /* ofBooleans= */ true,
        /* fixedColumns= */ true);
  }

  @Override
  public boolean canWiden(TableDefinition table, DataType from, DataType to) {
    // Hudi widens a float by way of its decimal text, so its readers would see another value.
    return from == DataType.Primitive.INT && to == DataType.Primitive.BIGINT;
  }

  @Override
  public List<String> check(TableDefinition definition, Optional<TableDefinition> before) {
    return DefinitionRules.faults(definition, before);
  }

  @Override
  public boolean stampsFiles() {
    return true;
  }
}
