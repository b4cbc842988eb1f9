package dev.tarn.format;

import dev.tarn.core.Location;
import dev.tarn.schema.Schema;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a reader must know of one data file that neither the file nor the schema tells.
 *
 * @param deleted the positions, from 0, of rows that a deletion vector removes
 * @param firstRowId in a table with {@link Lineage}, the id of the row at position 0
 * @param version in such a table, the version of the rows that do not store one
 */
public record FileFacts(
    BitSet deleted,
    List<PositionDeletes> positionDeletes,
    List<EqualityDeletes> equalityDeletes,
    @Nullable Long firstRowId,
    @Nullable Long version) {

  /**
   * A Parquet file whose rows ({@code file_path}, {@code pos}) remove rows of data files.
   *
   * @param dataPath this data file as the metadata spells it
   */
  public record PositionDeletes(Location location, long rows, long bytes, String dataPath) {
    private static final Pattern ROOT = Pattern.compile("[a-zA-Z][\\w+.-]*:(?://[^/]*)?(?=/)|\\./");

    /** The scheme and host of a path, which engines write in several ways or leave out. */
    public static String rootOf(String path) {
      if (path.startsWith("/")) {
        return "";
      }
      Matcher root = ROOT.matcher(path);
      return root.lookingAt() ? root.group() : "";
    }
  }

  /**
   * A Parquet file that removes each row that equals one of its own. Null equals null.
   *
   * @param columns the compared ones, with their ids; a struct holds only its compared fields, and
   *     a column may have been dropped since
   */
  public record EqualityDeletes(Location location, long rows, long bytes, Schema columns) {}

  public static FileFacts none() {
    return new FileFacts(new BitSet(), List.of(), List.of(), null, null);
  }
}
