package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Scan;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Schema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * What the end of a Parquet file says about it.
 *
 * @param columns each column's part of the schema; equal for files that differ only in their order
 * @param finite whether the statistics show that no date or time is infinite
 */
record Footer(Scan.File file, Set<List<SchemaElement>> columns, boolean finite) {
  private static final String MAGIC = "PAR1";
  private static final int TAIL = 8;
  private static final long MAX_MILLIS = Long.MAX_VALUE / 1000;

  static Footer read(String name, Path path) {
    Place place = Place.of(name);
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      long size = file.length();
      byte[] tail = new byte[TAIL];
      if (size >= TAIL + MAGIC.length()) {
        file.seek(size - TAIL);
        file.readFully(tail);
      }
      int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
      long start = size - TAIL - length;
      if (!new String(tail, 4, 4, UTF_8).equals(MAGIC) || length <= 0 || start < MAGIC.length()) {
        throw damaged(place, "it has no plain Parquet footer");
      }
      byte[] bytes = new byte[length];
      file.seek(start);
      file.readFully(bytes);
      FileMetaData footer = parse(bytes, place);
      long rows = footer.getRow_groups().stream().mapToLong(RowGroup::getNum_rows).sum();
      return new Footer(
          new Scan.File(location(path), rows, size),
          columns(footer.getSchema(), place),
          checkChunks(footer, start, place));
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "reading " + name, e);
    }
  }

  // After a symbolic link, .. does not lead where the text of the path says.
  private static Location location(Path path) throws IOException {
    return Location.of(path.normalize().equals(path) ? path : path.toRealPath());
  }

  static TarnException damaged(Place place, String reason) {
    return place.invalid(
        "this is not a Parquet file, or it is truncated or damaged ("
            + reason
            + "). Copy or export it again.");
  }

  private static FileMetaData parse(byte[] bytes, Place place) {
    try {
      return Util.readFileMetaData(new ByteArrayInputStream(bytes));
    } catch (IOException | RuntimeException e) {
      throw damaged(place, "its footer cannot be read");
    }
  }

  private static Set<List<SchemaElement>> columns(List<SchemaElement> schema, Place place) {
    Set<List<SchemaElement>> columns = new HashSet<>();
    if (schema.isEmpty() || schema.get(0).getNum_children() > Schema.MAX_COLUMNS) {
      throw schema.isEmpty() ? damaged(place, "it has no schema") : place.tooManyColumns();
    }
    skip(schema, 0, 0, place, columns);
    return columns;
  }

  /** Checks the element at an index and those inside it, and returns the index after them. */
  private static int skip(
      List<SchemaElement> schema,
      int index,
      int depth,
      Place place,
      Set<List<SchemaElement>> columns) {
    SchemaElement element = schema.get(index);
    // Lists and maps take two levels each.
    if (depth > 2 * Schema.MAX_DEPTH + 1) {
      throw place.tooDeep();
    } else if (element.getPrecision() > DataType.Decimal.MAX_PRECISION) {
      throw place.invalid(
          ColumnPath.of(element.getName()),
          "a decimal of "
              + element.getPrecision()
              + " digits does not fit any table. Export it as text, or with at most 38.");
    }
    List<String> names = new ArrayList<>();
    int next = index + 1;
    for (int i = 0; i < element.getNum_children(); i++) {
      if (next == schema.size()) {
        throw damaged(place, "its schema is incomplete");
      }
      names.add(schema.get(next).getName());
      int end = skip(schema, next, depth + 1, place, columns);
      if (depth == 0) {
        columns.add(List.copyOf(schema.subList(next, end)));
      }
      next = end;
    }
    place.requireDistinct(names);
    return next;
  }

  /** Refuses data that lies outside the file, and tells whether all dates and times are finite. */
  private static boolean checkChunks(FileMetaData footer, long dataEnd, Place place) {
    List<SchemaElement> leaves =
        footer.getSchema().stream()
            .skip(1)
            .filter(element -> element.getNum_children() == 0 && element.isSetType())
            .toList();
    boolean finite = true;
    for (RowGroup group : footer.getRow_groups()) {
      if (group.getColumnsSize() != leaves.size()) {
        throw damaged(place, "its row groups do not match its schema");
      }
      for (int i = 0; i < leaves.size(); i++) {
        ColumnChunk chunk = group.getColumns().get(i);
        ColumnMetaData data = chunk.getMeta_data();
        if (data == null
            || data.getData_page_offset() > dataEnd
            || data.getTotal_compressed_size() > dataEnd) {
          throw damaged(place, "a part of its data is missing");
        }
        finite &= isFinite(leaves.get(i), data);
      }
    }
    return finite;
  }

  private static boolean isFinite(SchemaElement leaf, ColumnMetaData data) {
    LogicalType logical = leaf.isSetLogicalType() ? leaf.getLogicalType() : new LogicalType();
    ConvertedType converted = leaf.getConverted_type();
    boolean date = converted == ConvertedType.DATE || logical.isSetDATE();
    boolean millis =
        converted == ConvertedType.TIMESTAMP_MILLIS
            || (logical.isSetTIMESTAMP() && logical.getTIMESTAMP().getUnit().isSetMILLIS());
    if (!date
        && !millis
        && converted != ConvertedType.TIMESTAMP_MICROS
        && !logical.isSetTIMESTAMP()) {
      return leaf.getType() != Type.INT96;
    }
    Statistics stats = data.isSetStatistics() ? data.getStatistics() : new Statistics();
    long limit = date ? Integer.MAX_VALUE : millis ? MAX_MILLIS : Long.MAX_VALUE;
    return stats.getNull_count() == data.getNum_values()
        || (isWithin(stats.getMin_value(), limit) && isWithin(stats.getMax_value(), limit));
  }

  private static boolean isWithin(byte @Nullable [] bound, long limit) {
    if (bound == null || (bound.length != Integer.BYTES && bound.length != Long.BYTES)) {
      return false;
    }
    ByteBuffer bytes = ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
    long value = bound.length == Integer.BYTES ? bytes.getInt() : bytes.getLong();
    return value < limit && value > -limit;
  }

  boolean hasInt96() {
    return columns.stream()
        .flatMap(List::stream)
        .anyMatch(element -> element.getType() == Type.INT96);
  }
}
