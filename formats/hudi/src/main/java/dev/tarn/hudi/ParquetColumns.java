package dev.tarn.hudi;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.tarn.storage.ParquetFiles;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Reads a Parquet file's footer, or a few of its top-level columns. */
final class ParquetColumns implements AutoCloseable {
  /** Takes one row. */
  interface Visitor {
    void accept(Group row) throws IOException;
  }

  private final ParquetFileReader reader;
  private long groupRows;

  ParquetColumns(TableFolder table, StoredFile file) throws IOException {
    this(ParquetFiles.input(table.storage(), file.in(table), file.bytes()));
  }

  ParquetColumns(InputFile file) throws IOException {
    this.reader =
        ParquetFileReader.open(
            file, ParquetReadOptions.builder(new PlainParquetConfiguration()).build());
  }

  ParquetMetadata footer() {
    return reader.getFooter();
  }

  long rows() {
    return reader.getRecordCount();
  }

  /** Visits the rows, once. Columns that the file lacks are left out of them. */
  void forEach(Collection<String> columns, Visitor visitor) throws IOException {
    forFirst(Long.MAX_VALUE, columns, visitor);
  }

  void forFirst(long count, Collection<String> columns, Visitor visitor) throws IOException {
    MessageType wanted = request(columns);
    MessageColumnIO layout =
        new ColumnIOFactory().getColumnIO(wanted, reader.getFileMetaData().getSchema());
    for (long left = Math.min(count, rows()); left > 0; ) {
      PageReadStore pages = requireNonNull(reader.readNextRowGroup());
      RecordReader<Group> rows = layout.getRecordReader(pages, new GroupRecordConverter(wanted));
      for (long row = 0; row < pages.getRowCount() && left > 0; row++, left--) {
        visitor.accept(rows.read());
      }
    }
  }

  /**
   * Readers of the next row group's values, which is much faster than going by rows. Null at the
   * end. Columns that the file lacks, or that are nested, are left out.
   */
  @Nullable Map<String, ColumnReader> nextGroup(Collection<String> columns) throws IOException {
    MessageType wanted = request(columns);
    PageReadStore pages = reader.readNextRowGroup();
    if (pages == null) {
      return null;
    }
    groupRows = pages.getRowCount();
    ColumnReadStore store =
        new ColumnReadStoreImpl(
            pages,
            new GroupRecordConverter(wanted).getRootConverter(),
            wanted,
            reader.getFileMetaData().getCreatedBy());
    return wanted.getColumns().stream()
        .filter(column -> column.getPath().length == 1 && column.getMaxRepetitionLevel() == 0)
        .collect(toMap(column -> column.getPath()[0], store::getColumnReader));
  }

  /** The rows of the group that {@link #nextGroup} last gave. */
  long groupRows() {
    return groupRows;
  }

  private MessageType request(Collection<String> columns) {
    MessageType stored = reader.getFileMetaData().getSchema();
    MessageType wanted =
        new MessageType(
            stored.getName(),
            stored.getFields().stream()
                .filter(field -> columns.contains(field.getName()))
                .toList());
    reader.setRequestedSchema(wanted);
    return wanted;
  }

  /** A stored text, or a number in digits. */
  static @Nullable String text(Group row, String column) {
    return has(row, column) ? row.getValueToString(row.getType().getFieldIndex(column), 0) : null;
  }

  /** Whether a row has a value in a column. */
  static boolean has(Group row, String column) {
    return row.getType().containsField(column) && row.getFieldRepetitionCount(column) > 0;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
