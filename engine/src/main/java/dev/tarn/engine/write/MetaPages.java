package dev.tarn.engine.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.Location;
import dev.tarn.format.MetaColumn;
import dev.tarn.format.MetaColumn.Slot;
import io.airlift.compress.zstd.ZstdCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** The pages of one meta column in one row group, made without the engine. */
final class MetaPages {
  private static final int PAGE_ROWS = 20_000;
  private static final int MAX_DIGITS = 19;

  /** A column's text in one file, which the row's number follows if it is {@code numbered}. */
  record Text(String start, boolean numbered) {
    /** Whether a column's text is of this kind. */
    static boolean suits(MetaColumn column) {
      List<MetaColumn.Part> parts = column.parts();
      int number = parts.indexOf(Slot.ROW_NUMBER);
      return (number < 0 || number == parts.size() - 1)
          && parts.stream().noneMatch(MetaColumn.ColumnText.class::isInstance);
    }

    static Text of(MetaColumn column, Location table, Location file) {
      List<MetaColumn.Part> parts = column.parts();
      boolean numbered = !parts.isEmpty() && parts.get(parts.size() - 1) == Slot.ROW_NUMBER;
      StringBuilder text = new StringBuilder();
      for (MetaColumn.Part part : parts.subList(0, parts.size() - (numbered ? 1 : 0))) {
        if (part instanceof MetaColumn.Literal literal) {
          text.append(literal.text());
        } else if (part == Slot.FILE_NAME) {
          text.append(file.name());
        } else if (part == Slot.FOLDER) {
          text.append(table.relativize(file.parent()));
        } else {
          throw new IllegalStateException(column.name() + " depends on the rows' values");
        }
      }
      return new Text(text.toString(), numbered);
    }
  }

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final ZstdCompressor zstd = new ZstdCompressor();
  private final Statistics stats = new Statistics().setNull_count(0);
  private final int rows;
  private final Encoding encoding;
  private int dictionaryBytes;
  private long unpacked;

  MetaPages(Text text, long firstRow, int rows) throws IOException {
    this.rows = rows;
    this.encoding = text.numbered() ? Encoding.PLAIN : Encoding.PLAIN_DICTIONARY;
    byte[] start = text.start().getBytes(UTF_8);
    if (text.numbered()) {
      numbered(start, firstRow);
    } else {
      constant(start);
    }
  }

  private void constant(byte[] value) throws IOException {
    stats.setMin_value(value).setMax_value(value);
    ByteBuffer page = buffer(value.length).putInt(value.length).put(value);
    add(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(new DictionaryPageHeader(1, encoding)),
        page);
    dictionaryBytes = bytes.size();
    // Positions in the dictionary, one bit wide.
    addData(rows, run(noNulls(page, rows).put((byte) 1), rows, 0));
  }

  private void numbered(byte[] start, long firstRow) throws IOException {
    ByteBuffer page = buffer(PAGE_ROWS * (Integer.BYTES + start.length + MAX_DIGITS));
    byte[] value = new byte[0];
    for (int done = 0; done < rows; done += PAGE_ROWS) {
      int count = Math.min(PAGE_ROWS, rows - done);
      noNulls(page, count);
      for (int i = 0; i < count; i++) {
        int last = value.length - 1;
        if (last >= 0 && value[last] != '9') {
          value[last]++;
        } else {
          byte[] digits = Long.toString(firstRow + done + i).getBytes(UTF_8);
          value = Arrays.copyOf(start, start.length + digits.length);
          System.arraycopy(digits, 0, value, start.length, digits.length);
        }
        page.putInt(value.length).put(value);
      }
      addData(count, page);
    }
  }

  private static ByteBuffer buffer(int values) {
    return ByteBuffer.allocate(values + 32).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Starts a data page with its definition levels. */
  private static ByteBuffer noNulls(ByteBuffer page, int count) {
    run(page.clear().putInt(0), count, 1);
    return page.putInt(0, page.position() - Integer.BYTES);
  }

  private static ByteBuffer run(ByteBuffer page, int count, int value) {
    int header = count << 1;
    for (; header > 0x7f; header >>>= 7) {
      page.put((byte) (header | 0x80));
    }
    return page.put((byte) header).put((byte) value);
  }

  private void addData(int count, ByteBuffer page) throws IOException {
    add(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE)),
        page);
  }

  @SuppressWarnings("ByteBufferBackingArray") // The buffers are this class's own.
  private void add(PageHeader header, ByteBuffer page) throws IOException {
    byte[] packed = new byte[zstd.maxCompressedLength(page.position())];
    int size = zstd.compress(page.array(), 0, page.position(), packed, 0, packed.length);
    int before = bytes.size();
    Util.writePageHeader(
        header.setUncompressed_page_size(page.position()).setCompressed_page_size(size), bytes);
    unpacked += bytes.size() - before + page.position();
    bytes.write(packed, 0, size);
  }

  ColumnChunk writeTo(FileChannel out, String name) throws IOException {
    ColumnMetaData column =
        new ColumnMetaData(
            Type.BYTE_ARRAY,
            List.of(Encoding.RLE, encoding),
            List.of(name),
            CompressionCodec.ZSTD,
            rows,
            unpacked,
            bytes.size(),
            out.position() + dictionaryBytes);
    if (dictionaryBytes > 0) {
      column.setDictionary_page_offset(out.position());
    }
    bytes.writeTo(Channels.newOutputStream(out));
    return new ColumnChunk(0).setMeta_data(column.setStatistics(stats));
  }
}
