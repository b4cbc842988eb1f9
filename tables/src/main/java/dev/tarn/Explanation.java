package dev.tarn;

import dev.tarn.format.DataFile;
import dev.tarn.plan.FileSizes;
import java.util.List;

/** What a reader must open for a filter, judged by the statistics that the table stores. */
public record Explanation(
    int files, int filesRead, long rows, long rowsRead, long bytes, long bytesRead) {
  static final String NO_PRUNING =
      "statistics cannot rule out any file by this filter. Compare plain columns with constants.";

  static Explanation of(List<DataFile> all, List<DataFile> read) {
    return new Explanation(
        all.size(),
        read.size(),
        FileSizes.rows(all),
        FileSizes.rows(read),
        FileSizes.bytes(all),
        FileSizes.bytes(read));
  }

  /** The share of the rows that is read, from 0 to 1. */
  public double readShare() {
    return rows == 0 ? 0 : rowsRead / (double) rows;
  }
}
