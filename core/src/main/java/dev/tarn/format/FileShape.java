package dev.tarn.format;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a valid data file of a table looks like, beyond the stored names and ids in its schema.
 *
 * @param metaColumns the names of the text columns that come before the table's own
 * @param footer entries for the key-value metadata of every file
 */
public record FileShape(Set<Trait> traits, List<String> metaColumns, Map<String, String> footer)
    implements Serializable {
  public FileShape(Set<Trait> traits, List<String> metaColumns) {
    this(traits, metaColumns, Map.of());
  }

  /** The ways in which formats differ. */
  public enum Trait {
    /** Readers find columns by field id, not by stored name. */
    MATCHES_BY_ID,
    /** Partition columns are left out of the files; their values come from the metadata. */
    OMITS_PARTITION_COLUMNS,
    /** An empty text in a partition column is stored, and read back, as null. */
    EMPTY_PARTITION_IS_NULL,
    /** Every decimal is written with 38 digits, whatever its precision in the table. */
    WIDE_DECIMALS,
    /** Int and bigint columns carry no Parquet annotation. */
    BARE_INTEGERS,
    /** Once a float column has another type, readers convert old values by their decimal text. */
    CONVERTS_FLOATS_AS_TEXT,
    /** A rewritten file succeeds the old one even when no row is left in it. */
    KEEPS_EMPTY_FILES,
    /**
     * An optimize leaves each row in the successor of its file. Other writers address changes to
     * the file that they last saw a row in, and would not notice that it has moved.
     */
    PINS_ROWS
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
