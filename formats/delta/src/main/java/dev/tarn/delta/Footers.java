package dev.tarn.delta;

import dev.tarn.core.Location;
import dev.tarn.storage.ParquetFiles;
import dev.tarn.storage.Storage;
import java.io.IOException;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;

/** What only a data file can tell. Apart, so that Parquet's classes load only when it is needed. */
final class Footers {
  private Footers() {}

  static long rows(Storage storage, Location file) throws IOException {
    try (ParquetFileReader reader = open(storage, file)) {
      return reader.getRecordCount();
    }
  }

  private static ParquetFileReader open(Storage storage, Location file) throws IOException {
    return ParquetFileReader.open(
        ParquetFiles.input(storage, file),
        ParquetReadOptions.builder(new PlainParquetConfiguration()).build());
  }
}
