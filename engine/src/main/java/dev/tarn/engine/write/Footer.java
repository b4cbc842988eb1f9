package dev.tarn.engine.write;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.format.FileShape;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** The footer of a Parquet file, to which row groups can be added undecoded. */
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

  String writer() {
    return Objects.toString(metadata.getCreated_by(), "");
  }

  /** For each element of {@link #columns}, whether it is stored as never null. */
  List<Boolean> required() {
    return schema().stream()
        .skip(1)
        .map(column -> column.getRepetition_type() == FieldRepetitionType.REQUIRED)
        .toList();
  }

  /** The places in {@link #columns} of those that are not inside another. */
  List<Integer> topLevel() {
    List<Integer> places = new ArrayList<>();
    int inside = 0;
    for (int i = 1; i < schema().size(); i++) {
      if (inside == 0) {
        places.add(i - 1);
      }
      inside = Math.max(0, inside - 1) + schema().get(i).getNum_children();
    }
    return places;
  }

  /** The schema without its root, in a form that is equal for equal types, whoever wrote them. */
  List<SchemaElement> columns() {
    Footer plain = withGroups(Collections.nCopies(schema().size() - 1, false), List.of());
    plain.stripIntegerAnnotations();
    List<SchemaElement> columns = plain.schema().subList(1, schema().size());
    for (SchemaElement column : columns) {
      LogicalType logical = column.getLogicalType();
      // Only the newer annotation tells whether a time has a zone.
      if (logical != null && (logical.isSetTIMESTAMP() || logical.isSetTIME())) {
        column.unsetConverted_type();
      } else if (column.isSetConverted_type()) {
        column.unsetLogicalType();
      }
    }
    return columns;
  }

  /** The same, whatever the columns are called. */
  List<SchemaElement> unnamedColumns() {
    List<SchemaElement> columns = columns();
    columns.forEach(column -> column.setName("").unsetField_id());
    return columns;
  }

  /** Gives the chunks of all row groups the names that the schema has for them. */
  void nameChunks() {
    List<List<String>> paths = new ArrayList<>();
    Iterator<SchemaElement> elements = schema().iterator();
    collectPaths(elements.next(), List.of(), elements, paths);
    for (RowGroup group : rowGroups()) {
      for (int i = 0; i < paths.size(); i++) {
        group.getColumns().get(i).getMeta_data().setPath_in_schema(paths.get(i));
      }
    }
  }

  private static void collectPaths(
      SchemaElement element,
      List<String> path,
      Iterator<SchemaElement> rest,
      List<List<String>> paths) {
    if (element.getNum_children() == 0) {
      paths.add(path);
    }
    for (int i = 0; i < element.getNum_children(); i++) {
      SchemaElement child = rest.next();
      collectPaths(
          child, Stream.concat(path.stream(), Stream.of(child.getName())).toList(), rest, paths);
    }
  }

  /** The footer of a file like this one with other row groups. */
  Footer withGroups(List<Boolean> required, List<RowGroup> groups) {
    List<SchemaElement> columns =
        new ArrayList<>(schema().stream().map(SchemaElement::deepCopy).toList());
    for (int i = 1; i < columns.size(); i++) {
      if (columns.get(i).getRepetition_type() != FieldRepetitionType.REPEATED) {
        columns
            .get(i)
            .setRepetition_type(
                required.get(i - 1) ? FieldRepetitionType.REQUIRED : FieldRepetitionType.OPTIONAL);
      }
    }
    FileMetaData like =
        new FileMetaData(
            metadata.getVersion(),
            columns,
            groups.stream().mapToLong(RowGroup::getNum_rows).sum(),
            groups);
    like.setCreated_by(metadata.getCreated_by()).setColumn_orders(metadata.getColumn_orders());
    if (metadata.isSetKey_value_metadata()) {
      like.setKey_value_metadata(new ArrayList<>(metadata.getKey_value_metadata()));
    }
    return new Footer(like, 0);
  }

  static void begin(FileChannel file) throws IOException {
    Channels.newOutputStream(file).write(MAGIC);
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

  void conformTo(FileShape shape) {
    if (shape.has(FileShape.Trait.BARE_INTEGERS)) {
      stripIntegerAnnotations();
    }
    shape
        .footer()
        .forEach(
            (key, value) -> metadata.addToKey_value_metadata(new KeyValue(key).setValue(value)));
  }

  /** Drops the annotations that only repeat the width of int and bigint columns. */
  private void stripIntegerAnnotations() {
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
