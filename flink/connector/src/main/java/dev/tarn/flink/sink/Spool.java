package dev.tarn.flink.sink;

import dev.tarn.StagedLoad;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.BooleanType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * Hands rows to the engine in columnar batches: the row groups of a Parquet file that is neither
 * encoded nor compressed. Only one batch is in memory.
 */
final class Spool implements AutoCloseable {
  static final int BATCH_BYTES = 4 << 20;

  /** A multiple of the engine's vector size. */
  private static final int BATCH_ROWS = 61_440;

  private static final byte[] MAGIC = {'P', 'A', 'R', '1'};

  /** The JDK copies each write to a direct buffer of its size, and keeps that. */
  private static final int MAX_WRITE = 1 << 17;

  private static final RowData KEPT = GenericRowData.of(false);
  private static final RowData DELETED = GenericRowData.of(true);

  private final List<SchemaElement> schema = new ArrayList<>();
  private final Shredder[] fields;
  private final int width;
  private final ColumnBuffer[] leaves;
  private final List<RowGroup> groups = new ArrayList<>();
  private final FileChannel file;
  private int batchRows;
  private long bytes;

  /** For a changelog, a last column tells which rows delete their key. */
  Spool(Path path, RowType type, boolean changelog) throws IOException {
    List<RowType.RowField> columns = new ArrayList<>(type.getFields());
    if (changelog) {
      columns.add(new RowType.RowField(StagedLoad.DELETED.name(), new BooleanType()));
    }
    schema.add(new SchemaElement("rows").setNum_children(columns.size()));
    fields = Shredder.ofFields(new RowType(columns), Shredder.Spot.ROOT, schema);
    width = type.getFieldCount();
    leaves = Stream.of(fields).flatMap(field -> field.leaves.stream()).toArray(ColumnBuffer[]::new);
    file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    write(file, MAGIC, MAGIC.length);
  }

  void add(RowData row) throws IOException {
    RowKind kind = row.getRowKind();
    if (fields.length > width) {
      fields[width].add(
          kind == RowKind.DELETE || kind == RowKind.UPDATE_BEFORE ? DELETED : KEPT, 0, 0);
    } else if (kind != RowKind.INSERT) {
      throw new IllegalStateException(
          "a sink that only appends was given a row of the kind " + kind);
    }
    for (int i = 0; i < width; i++) {
      fields[i].add(row, i, 0);
    }
    long buffered = 0;
    for (ColumnBuffer leaf : leaves) {
      buffered += leaf.bytes();
    }
    if (++batchRows == BATCH_ROWS || buffered >= BATCH_BYTES) {
      endBatch();
    }
  }

  /** The size of the batches that have left memory. */
  long bytes() {
    return bytes;
  }

  private void endBatch() throws IOException {
    List<ColumnChunk> chunks = new ArrayList<>();
    long start = file.position();
    for (ColumnBuffer leaf : leaves) {
      chunks.add(leaf.drainTo(file));
    }
    bytes = file.position();
    groups.add(new RowGroup(chunks, bytes - start, batchRows));
    batchRows = 0;
  }

  /** Completes the file. */
  void finish() throws IOException {
    if (batchRows > 0) {
      endBatch();
    }
    long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
    ByteArrayOutputStream footer = new ByteArrayOutputStream();
    Util.writeFileMetaData(new FileMetaData(1, schema, rows, groups), footer);
    footer.writeBytes(
        ByteBuffer.allocate(Integer.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(footer.size())
            .array());
    footer.writeBytes(MAGIC);
    write(file, footer.toByteArray(), footer.size());
    close();
  }

  static void write(FileChannel file, byte[] content, int length) throws IOException {
    for (int at = 0; at < length; ) {
      at += file.write(ByteBuffer.wrap(content, at, Math.min(MAX_WRITE, length - at)));
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
