package dev.tarn.engine.write;

import dev.tarn.engine.write.MetaPages.Text;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/** Writes one row group at the end of a file, of chunks that are copied undecoded or made here. */
final class Chunks {
  private final RowGroup group;
  private final long firstRow;
  private final FileChannel out;
  private final long start;
  private final List<ColumnChunk> chunks = new ArrayList<>();

  /** Two meta columns often have the same text, which is then compressed once. */
  private final Map<Text, MetaPages> made = new HashMap<>();

  Chunks(RowGroup group, long firstRow, FileChannel out) throws IOException {
    this.group = group;
    this.firstRow = firstRow;
    this.out = out;
    this.start = out.position();
  }

  /** Adds a meta column. */
  void make(String name, Text text) throws IOException {
    MetaPages pages = made.get(text);
    if (pages == null) {
      pages = new MetaPages(text, firstRow, (int) group.getNum_rows());
      made.put(text, pages);
    }
    chunks.add(pages.writeTo(out, name));
  }

  /** Adds a chunk of another file, and has its metadata say so. */
  void move(ColumnChunk chunk, FileChannel in) throws IOException {
    ColumnMetaData column = chunk.getMeta_data();
    boolean hasDictionary = column.getDictionary_page_offset() > 0;
    long from = hasDictionary ? column.getDictionary_page_offset() : column.getData_page_offset();
    column.setData_page_offset(column.getData_page_offset() - from + out.position());
    if (hasDictionary) {
      column.setDictionary_page_offset(out.position());
    }
    transfer(in, from, column.getTotal_compressed_size());
    chunks.add(chunk);
  }

  /** Makes what was added the group's columns. */
  RowGroup finish() throws IOException {
    group.setColumns(chunks);
    group.setFile_offset(start);
    group.setTotal_compressed_size(out.position() - start);
    group.setTotal_byte_size(
        chunks.stream()
            .mapToLong(chunk -> chunk.getMeta_data().getTotal_uncompressed_size())
            .sum());
    return group;
  }

  private void transfer(FileChannel in, long from, long bytes) throws IOException {
    for (long done = 0; done < bytes; ) {
      long step = in.transferTo(from + done, bytes - done, out);
      if (step == 0) {
        throw new EOFException("a file is cut short");
      }
      done += step;
    }
  }
}
