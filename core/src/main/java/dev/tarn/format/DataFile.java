package dev.tarn.format;

import dev.tarn.core.Location;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Schema;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A Parquet file of a table.
 *
 * @param rows the rows in the file, before any deletes or log files apply
 * @param stats by the paths of {@link Schema#leaves}; a column may be missing
 */
public record DataFile(
    Location location,
    long rows,
    long bytes,
    Partition partition,
    Map<ColumnPath, ColumnStats> stats,
    Pending pending)
    implements Serializable {
  /**
   * Changes to the file's rows that are kept outside it: delete files, a deletion vector or Hudi
   * log files.
   *
   * @param ids name those changes, so that a new one makes the value differ
   * @param deletedRows how many rows they are known to delete
   */
  public record Pending(List<String> ids, long deletedRows) implements Serializable {
    public static final Pending NONE = new Pending(List.of(), 0);

    public boolean isEmpty() {
      return ids.isEmpty();
    }

    /** Whether {@link #deletedRows} is all that they do. Several changes may overlap. */
    public boolean isCounted() {
      return ids.isEmpty() || (ids.size() == 1 && deletedRows > 0);
    }
  }

  public ColumnStats statsOf(ColumnPath column) {
    return stats.getOrDefault(column, ColumnStats.UNKNOWN);
  }

  public long liveRows() {
    return rows - pending.deletedRows();
  }
}
