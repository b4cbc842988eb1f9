package dev.tarn.flink.sink;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** One leaf column of a batch, as a Parquet page of plain values, which the engine only copies. */
final class ColumnBuffer {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final List<String> path;
  private final Type type;
  private final boolean repeated;
  private final Levels repetitions = new Levels();
  private final Levels definitions = new Levels();
  private final Bytes values = new Bytes();
  private int entries;
  private int bits;

  /** A growing array. */
  static final class Bytes {
    private static final int SMALL = 256;

    byte[] array = new byte[SMALL];
    int size;

    /** Makes room at the end, and returns where it starts. */
    int take(int count) {
      int start = size;
      size = Math.addExact(size, count);
      if (size > array.length) {
        array = Arrays.copyOf(array, Math.max(size, 2 * array.length));
      }
      return start;
    }

    void add(int value) {
      int at = take(1);
      array[at] = (byte) value;
    }

    /** Keeps the room only if it was used, so that all columns together stay near one batch. */
    void clear() {
      if (array.length > SMALL && size < array.length / 4) {
        array = new byte[SMALL];
      }
      size = 0;
    }
  }

  /** Repetition or definition levels, as runs. */
  private static final class Levels {
    private final Bytes runs = new Bytes();
    private int level;
    private int count;

    void add(int next) {
      if (next != level) {
        endRun();
        level = next;
      }
      count++;
    }

    private void endRun() {
      if (count > 0) {
        int header = count << 1;
        for (; header > 0x7f; header >>>= 7) {
          runs.add(header | 0x80);
        }
        runs.add(header);
        runs.add(level);
        count = 0;
      }
    }

    void drainTo(ByteArrayOutputStream out) {
      endRun();
      byte[] length = new byte[Integer.BYTES];
      INT.set(length, 0, runs.size);
      out.writeBytes(length);
      out.write(runs.array, 0, runs.size);
      runs.clear();
    }
  }

  ColumnBuffer(List<String> path, Type type, boolean repeated) {
    this.path = path;
    this.type = type;
    this.repeated = repeated;
  }

  /** Starts an entry, which a value follows unless it is null at some depth. */
  void addLevels(int repetition, int definition) {
    if (repeated) {
      repetitions.add(repetition);
    }
    definitions.add(definition);
    entries++;
  }

  void addBoolean(boolean value) {
    if (bits % Byte.SIZE == 0) {
      values.add(0);
    }
    values.array[values.size - 1] |= (byte) ((value ? 1 : 0) << (bits++ % Byte.SIZE));
  }

  void addInt(int value) {
    int at = values.take(Integer.BYTES);
    INT.set(values.array, at, value);
  }

  void addLong(long value) {
    int at = values.take(Long.BYTES);
    LONG.set(values.array, at, value);
  }

  void addBytes(byte[] value) {
    addInt(value.length);
    int at = values.take(value.length);
    System.arraycopy(value, 0, values.array, at, value.length);
  }

  void addText(StringData value) {
    if (value instanceof BinaryStringData text && text.getBinarySection() != null) {
      int length = text.getSizeInBytes();
      addInt(length);
      int at = values.take(length);
      BinarySegmentUtils.copyToBytes(
          text.getSegments(), text.getOffset(), values.array, at, length);
    } else {
      addBytes(value.toString().getBytes(StandardCharsets.UTF_8));
    }
  }

  /** About how much has been added. */
  long bytes() {
    return (long) values.size + definitions.runs.size + repetitions.runs.size;
  }

  /** Writes what was added as a column chunk, and forgets it. */
  ColumnChunk drainTo(FileChannel file) throws IOException {
    ByteArrayOutputStream levels = new ByteArrayOutputStream();
    if (repeated) {
      repetitions.drainTo(levels);
    }
    definitions.drainTo(levels);
    int size = Math.addExact(levels.size(), values.size);
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, size, size)
            .setData_page_header(
                new DataPageHeader(entries, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
        head);
    levels.writeTo(head);
    long start = file.position();
    Spool.write(file, head.toByteArray(), head.size());
    Spool.write(file, values.array, values.size);
    long total = file.position() - start;
    ColumnMetaData chunk =
        new ColumnMetaData(
            type,
            List.of(Encoding.RLE, Encoding.PLAIN),
            path,
            CompressionCodec.UNCOMPRESSED,
            entries,
            total,
            total,
            start);
    values.clear();
    entries = 0;
    bits = 0;
    return new ColumnChunk(0).setMeta_data(chunk);
  }
}
