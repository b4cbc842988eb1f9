package dev.tarn.format;

import dev.tarn.core.Location;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import java.util.List;
import java.util.Optional;

/**
 * The entry to one format. Making one, and {@link #holdsTable}, load none of the format's library.
 */
public interface TableFormat {
  /** The start of the names that Tarn gives to data files, in formats that leave it the choice. */
  String FILE_PREFIX = "tarn-";

  /** Whether a table of this format has been committed at the location. */
  boolean holdsTable(Location location);

  TableStore open(Location location);

  /**
   * Starts a new table whose definition has passed the layout rules and {@link #check}. Where the
   * format allows, nothing is written yet: {@link TableStore#current} gives an empty snapshot with
   * the final ids and stored names, and the first commit on it (an {@link TableStore#alter} to the
   * same definition, for an empty table) makes the table, or loses the race to another maker. From
   * then on the store reads whichever table is there.
   */
  TableStore create(Location location, TableDefinition definition);

  /**
   * As {@link #open(Location)}, for a table whose current version a catalog records. Once it has
   * had a commit this way, even one that changes nothing, commits by path are refused. A format
   * whose own log decides ignores the pointer.
   */
  default TableStore open(Location location, MetadataPointer pointer) {
    return open(location);
  }

  /** As {@link #create(Location, TableDefinition)}; the first commit sets the pointer. */
  default TableStore create(
      Location location, TableDefinition definition, MetadataPointer pointer) {
    return create(location, definition);
  }

  /** The name that a column or struct field gets in a table of this format. */
  default String storableName(String name) {
    return name;
  }

  /** The scalar type that a table of this format keeps such values in, without loss. */
  default DataType storableType(DataType type) {
    return type;
  }

  /**
   * Whether a key is a record key, which no two rows may share, so that appends must not repeat
   * one.
   */
  default boolean hasUniqueKeys() {
    return false;
  }

  /** Texts that the format joins a key's values with, so that no value may contain them. */
  default List<String> keySeparators(List<String> key) {
    return List.of();
  }

  /**
   * Whether a file's name and meta columns belong to one transaction, so that a file written ahead
   * of it has to be copied in. Otherwise beginning a transaction leaves no trace.
   */
  default boolean stampsFiles() {
    return false;
  }

  /** Whether an earlier version comes back only by writing its rows again. */
  default boolean restoresByCopy() {
    return false;
  }

  KeptBounds keptBounds();

  /** Whether a column can take a wider scalar type while old files stay as they are. */
  boolean canWiden(TableDefinition table, DataType from, DataType to);

  /**
   * What this format cannot honour in a definition, beyond the layout rules: types, names and
   * properties, including a property that contradicts the layout. Each fault names its fix.
   *
   * @param before the table's present definition, unless it is new
   */
  List<String> check(TableDefinition definition, Optional<TableDefinition> before);
}
