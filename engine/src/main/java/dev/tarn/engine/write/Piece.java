package dev.tarn.engine.write;

import dev.tarn.engine.sql.Scan;
import java.util.List;
import org.apache.parquet.format.RowGroup;

/**
 * One row group that can be copied into a data file.
 *
 * @param required for each element of that file's schema, whether it is stored without nulls. Its
 *     pages depend on that, so only groups that agree can share a file
 * @param foreign whether another writer made it
 */
record Piece(Scan.File file, RowGroup group, List<Boolean> required, boolean foreign) {
  long bytes() {
    return group.getColumns().stream()
        .mapToLong(chunk -> chunk.getMeta_data().getTotal_compressed_size())
        .sum();
  }

  static long bytes(List<Piece> pieces) {
    return pieces.stream().mapToLong(Piece::bytes).sum();
  }
}
