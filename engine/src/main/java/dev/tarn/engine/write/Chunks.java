package dev.tarn.engine.write;

import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/** Moves column chunks from one Parquet file to another, undecoded. */
final class Chunks {
  private Chunks() {}

  /** Copies a chunk to the end of a file, and has its metadata say so. */
  static ColumnChunk move(ColumnChunk chunk, FileChannel in, FileChannel out) throws IOException {
    ColumnMetaData column = chunk.getMeta_data();
    boolean hasDictionary = column.getDictionary_page_offset() > 0;
    long start = hasDictionary ? column.getDictionary_page_offset() : column.getData_page_offset();
    column.setData_page_offset(column.getData_page_offset() - start + out.position());
    if (hasDictionary) {
      column.setDictionary_page_offset(out.position());
    }
    transfer(in, start, column.getTotal_compressed_size(), out);
    return chunk;
  }

  /** Makes chunks, which lie in a row from {@code start} to the file's end, a group's columns. */
  static void regroup(RowGroup group, List<ColumnChunk> chunks, long start, FileChannel out)
      throws IOException {
    group.setColumns(chunks);
    group.setFile_offset(start);
    group.setTotal_compressed_size(out.position() - start);
    group.setTotal_byte_size(
        chunks.stream()
            .mapToLong(chunk -> chunk.getMeta_data().getTotal_uncompressed_size())
            .sum());
  }

  private static void transfer(FileChannel in, long start, long bytes, FileChannel out)
      throws IOException {
    for (long done = 0; done < bytes; ) {
      long step = in.transferTo(start + done, bytes - done, out);
      if (step == 0) {
        throw new EOFException("a file is cut short");
      }
      done += step;
    }
  }
}
