package dev.tarn.engine.write;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** The footer of a Parquet file that DuckDB wrote, to which row groups can be added undecoded. */
final class Footer {
  private static final byte[] MAGIC = {'P', 'A', 'R', '1'};
  private static final int TAIL = Integer.BYTES + MAGIC.length;

  private final FileMetaData metadata;
  private long dataEnd;

  private Footer(FileMetaData metadata, long dataEnd) {
    this.metadata = metadata;
    this.dataEnd = dataEnd;
  }

  static Footer read(FileChannel file) throws IOException {
    InputStream in = Channels.newInputStream(file.position(file.size() - TAIL));
    int length =
        ByteBuffer.wrap(in.readNBytes(Integer.BYTES)).order(ByteOrder.LITTLE_ENDIAN).getInt();
    long start = file.size() - TAIL - length;
    file.position(start);
    return new Footer(
        Util.readFileMetaData(new ByteArrayInputStream(in.readNBytes(length))), start);
  }

  static Footer read(Path path) {
    try (FileChannel file = FileChannel.open(path)) {
      return read(file);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "reading " + path, e);
    }
  }

  long rows() {
    return metadata.getNum_rows();
  }

  List<RowGroup> rowGroups() {
    return metadata.getRow_groups();
  }

  List<SchemaElement> schema() {
    return metadata.getSchema();
  }

  /** Puts columns in front of the schema's; the caller does the same in each row group. */
  void prependColumns(List<SchemaElement> columns) {
    SchemaElement root = schema().get(0);
    root.setNum_children(root.getNum_children() + columns.size());
    schema().addAll(1, columns);
    if (metadata.isSetColumn_orders()) {
      columns.forEach(
          column ->
              metadata.getColumn_orders().add(0, ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    }
  }

  /** The bytes before the footer. */
  long dataBytes() {
    return dataEnd;
  }

  /** Copies another file's row groups to where this footer's data ends. */
  void append(FileChannel file, Path other) throws IOException {
    try (FileChannel source = FileChannel.open(other)) {
      Footer footer = read(source);
      if (!footer.metadata.getSchema().equals(metadata.getSchema())) {
        throw new IllegalStateException("row groups of different schemas: " + other);
      }
      long shift = dataEnd - MAGIC.length;
      file.position(dataEnd);
      for (long at = MAGIC.length; at < footer.dataEnd; ) {
        at += source.transferTo(at, footer.dataEnd - at, file);
      }
      for (RowGroup group : footer.rowGroups()) {
        shift(group, shift);
        metadata.addToRow_groups(group);
      }
      metadata.setNum_rows(rows() + footer.rows());
      dataEnd = file.position();
    }
  }

  private static void shift(RowGroup group, long shift) {
    group.unsetOrdinal();
    if (group.isSetFile_offset()) {
      group.setFile_offset(group.getFile_offset() + shift);
    }
    for (ColumnChunk chunk : group.getColumns()) {
      ColumnMetaData column = chunk.getMeta_data();
      column.setData_page_offset(column.getData_page_offset() + shift);
      if (column.isSetDictionary_page_offset()) {
        column.setDictionary_page_offset(column.getDictionary_page_offset() + shift);
      }
      // Page indexes and bloom filters hold offsets of their own, and are optional.
      column.unsetBloom_filter_offset();
      column.unsetBloom_filter_length();
      chunk.setFile_offset(0);
      chunk.unsetOffset_index_offset();
      chunk.unsetOffset_index_length();
      chunk.unsetColumn_index_offset();
      chunk.unsetColumn_index_length();
    }
  }

  void put(String key, String value) {
    metadata.addToKey_value_metadata(new KeyValue(key).setValue(value));
  }

  /** Drops the annotations that only repeat the width of int and bigint columns. */
  void stripIntegerAnnotations() {
    for (SchemaElement element : metadata.getSchema()) {
      if (element.getConverted_type() == ConvertedType.INT_32
          || element.getConverted_type() == ConvertedType.INT_64) {
        element.unsetConverted_type();
        element.unsetLogicalType();
      }
    }
  }

  /** Ends another file, to which the row groups were copied up to its present position. */
  void writeAfterMovedData(FileChannel file) throws IOException {
    rowGroups().forEach(group -> shift(group, 0));
    dataEnd = file.position();
    write(file);
  }

  /** Ends the file with this footer. */
  void write(FileChannel file) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, bytes);
    bytes.write(
        ByteBuffer.allocate(TAIL)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(bytes.size())
            .put(MAGIC)
            .array());
    bytes.writeTo(Channels.newOutputStream(file.position(dataEnd)));
    file.truncate(file.position());
  }
}
