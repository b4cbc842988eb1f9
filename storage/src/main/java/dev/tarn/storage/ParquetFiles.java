package dev.tarn.storage;

import dev.tarn.core.Location;
import java.io.IOException;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Gives files to Parquet's Java reader, which its caller brings along. */
public final class ParquetFiles {
  private ParquetFiles() {}

  public static InputFile input(Storage storage, Location file) throws IOException {
    return input(storage, file, storage.open(file).length());
  }

  /** The same when the length is known, which spares a request. */
  public static InputFile input(Storage storage, Location file, long bytes) {
    return new InputFile() {
      @Override
      public long getLength() {
        return bytes;
      }

      @Override
      public SeekableInputStream newStream() {
        SeekableFile content = storage.open(file, bytes);
        return new DelegatingSeekableInputStream(content) {
          @Override
          public long getPos() {
            return content.position();
          }

          @Override
          public void seek(long position) throws IOException {
            content.seek(position);
          }
        };
      }

      @Override
      public String toString() {
        return file.toString();
      }
    };
  }
}
