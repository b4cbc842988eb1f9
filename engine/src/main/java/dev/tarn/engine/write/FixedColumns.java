package dev.tarn.engine.write;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/**
 * Gives {@code fixed} columns the Parquet type that Iceberg prescribes. DuckDB can only write them
 * as binary, where each plain value has its length in front; so those lengths are taken out.
 */
final class FixedColumns {
  /**
   * One column of a file.
   *
   * @param length 0 unless it is a fixed one
   * @param levels how many runs of repetition and definition levels start a data page
   */
  private record Leaf(int length, int levels) {}

  private final Map<Integer, Integer> lengths = new HashMap<>();

  FixedColumns(Schema schema) {
    note(schema.fields());
  }

  private void note(List<Field> fields) {
    for (Field field : fields) {
      if (field.type() instanceof DataType.Fixed fixed) {
        lengths.put(field.id(), fixed.length());
      }
      note(field.type().children());
    }
  }

  /** Rewrites a local file of zstd pages in place, if the table has such columns. */
  void convert(Path path) throws IOException {
    if (lengths.isEmpty()) {
      return;
    }
    Footer footer = Footer.read(path);
    List<Leaf> leaves = new ArrayList<>();
    retype(footer.schema().iterator(), true, false, false, leaves);
    Path draft = path.resolveSibling("." + path.getFileName() + ".tmp");
    try (FileChannel in = FileChannel.open(path);
        FileChannel out =
            FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      OutputStream stream = Channels.newOutputStream(out);
      stream.write(read(in, 0, Integer.BYTES));
      for (RowGroup group : footer.rowGroups()) {
        group.setFile_offset(out.position());
        long unpacked = 0;
        for (int i = 0; i < leaves.size(); i++) {
          ColumnMetaData column = group.getColumns().get(i).getMeta_data();
          stream.write(move(in, column, leaves.get(i), out.position()));
          unpacked += column.getTotal_uncompressed_size();
        }
        group.setTotal_byte_size(unpacked);
        group.setTotal_compressed_size(out.position() - group.getFile_offset());
      }
      footer.writeAfterMovedData(out);
      Files.move(draft, path, StandardCopyOption.REPLACE_EXISTING);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private void retype(
      Iterator<SchemaElement> schema,
      boolean root,
      boolean inRepeated,
      boolean inOptional,
      List<Leaf> leaves) {
    SchemaElement element = schema.next();
    FieldRepetitionType repetition =
        root ? FieldRepetitionType.REQUIRED : element.getRepetition_type();
    boolean repeated = inRepeated || repetition == FieldRepetitionType.REPEATED;
    boolean optional = inOptional || repetition != FieldRepetitionType.REQUIRED;
    for (int i = 0; i < element.getNum_children(); i++) {
      retype(schema, false, repeated, optional, leaves);
    }
    if (element.getNum_children() == 0) {
      int length = element.isSetField_id() ? lengths.getOrDefault(element.getField_id(), 0) : 0;
      if (length > 0) {
        element.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(length);
      }
      leaves.add(new Leaf(length, (repeated ? 1 : 0) + (optional ? 1 : 0)));
    }
  }

  /** The bytes of a column chunk, with its metadata changed to fit them at a new position. */
  private static byte[] move(FileChannel file, ColumnMetaData column, Leaf leaf, long position)
      throws IOException {
    boolean dictionary = column.isSetDictionary_page_offset();
    long start = dictionary ? column.getDictionary_page_offset() : column.getData_page_offset();
    byte[] chunk = read(file, start, Math.toIntExact(column.getTotal_compressed_size()));
    column.setData_page_offset(column.getData_page_offset() - start + position);
    if (dictionary) {
      column.setDictionary_page_offset(position);
    }
    if (leaf.length() == 0) {
      return chunk;
    }
    ByteArrayInputStream in = new ByteArrayInputStream(chunk);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    long unpacked = 0;
    while (in.available() > 0) {
      PageHeader header = Util.readPageHeader(in);
      byte[] page = repack(header, in.readNBytes(header.getCompressed_page_size()), leaf);
      int before = out.size();
      Util.writePageHeader(header, out);
      unpacked += out.size() - before + header.getUncompressed_page_size();
      out.write(page);
      if (header.isSetDictionary_page_header()) {
        column.setData_page_offset(position + out.size());
      }
    }
    column.setType(Type.FIXED_LEN_BYTE_ARRAY);
    column.setTotal_compressed_size(out.size()).setTotal_uncompressed_size(unpacked);
    column.unsetSize_statistics();
    Statistics stats = column.getStatistics();
    if (stats != null
        && stats.isSetMin_value()
        && (stats.getMin_value().length != leaf.length()
            || !stats.isSetMax_value()
            || stats.getMax_value().length != leaf.length())) {
      // Shortened bounds are no values of the type.
      column.setStatistics(new Statistics().setNull_count(stats.getNull_count()));
    }
    return out.toByteArray();
  }

  private static byte[] repack(PageHeader header, byte[] packed, Leaf leaf) {
    boolean data = !header.isSetDictionary_page_header();
    if (data && requireNonNull(header.getData_page_header()).getEncoding() != Encoding.PLAIN) {
      return packed;
    }
    byte[] page = new byte[header.getUncompressed_page_size()];
    new ZstdDecompressor().decompress(packed, 0, packed.length, page, 0, page.length);
    ByteBuffer values = ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN);
    for (int run = 0; data && run < leaf.levels(); run++) {
      int bytes = values.getInt();
      values.position(values.position() + bytes);
    }
    int end = values.position();
    for (; values.hasRemaining(); end += leaf.length()) {
      if (values.getInt() != leaf.length()) {
        throw new TarnException(
            ErrorCode.INVALID_INPUT,
            "a value of a fixed(%d) column has another length. Nothing was changed; fix the value."
                .formatted(leaf.length()));
      }
      values.get(page, end, leaf.length());
    }
    ZstdCompressor zstd = new ZstdCompressor();
    byte[] repacked = new byte[zstd.maxCompressedLength(end)];
    int size = zstd.compress(page, 0, end, repacked, 0, repacked.length);
    header.setUncompressed_page_size(end).setCompressed_page_size(size).unsetCrc();
    return Arrays.copyOf(repacked, size);
  }

  private static byte[] read(FileChannel file, long position, int count) throws IOException {
    return Channels.newInputStream(file.position(position)).readNBytes(count);
  }
}
