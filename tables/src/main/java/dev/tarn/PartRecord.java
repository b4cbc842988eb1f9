package dev.tarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.PartitionField;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The content of a staged part: finished data files, or one file of rows that the commit has to
 * merge with the table's. A savepoint refers to it, so its bytes are a stored format.
 *
 * @param holdsRows whether it is of the second kind, and lists no files
 * @param ordered whether the files follow the table's present ordering
 */
record PartRecord(boolean holdsRows, List<DataFile> files, boolean ordered) {
  private static final int VERSION = 1;

  /** What a file relies on in one field of the schema, at any depth. */
  private record Column(String storedName, int id, String type, boolean nullable) {}

  static byte[] ofRows() {
    return new byte[] {VERSION, 1};
  }

  static byte[] ofFiles(Handle table, Snapshot snapshot, List<DataFile> files) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeByte(VERSION);
      out.writeBoolean(false);
      Map<String, Column> columns = columns(snapshot);
      out.writeInt(columns.size());
      for (Map.Entry<String, Column> entry : columns.entrySet()) {
        write(out, entry.getKey());
        write(out, entry.getValue().storedName());
        out.writeInt(entry.getValue().id());
        write(out, entry.getValue().type());
        out.writeBoolean(entry.getValue().nullable());
      }
      write(out, snapshot.partitionFields().toString());
      write(out, ordering(snapshot));
      out.writeInt(files.size());
      for (DataFile file : files) {
        write(out, table.location().relativize(file.location()), file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static void write(DataOutputStream out, String path, DataFile file) throws IOException {
    write(out, path);
    out.writeLong(file.rows());
    out.writeLong(file.bytes());
    for (Partition.Entry entry : file.partition().entries()) {
      writeValue(out, entry.value());
    }
    out.writeInt(file.stats().size());
    for (Map.Entry<ColumnPath, ColumnStats> entry : file.stats().entrySet()) {
      ColumnStats stats = entry.getValue();
      write(out, entry.getKey().toString());
      writeValue(out, stats.min());
      writeValue(out, stats.max());
      out.writeLong(Objects.requireNonNullElse(stats.nulls(), -1L));
      out.writeLong(Objects.requireNonNullElse(stats.nans(), -1L));
    }
  }

  /** Reads a record for a commit on a snapshot, and refuses files that no longer fit it. */
  static PartRecord read(byte[] bytes, Handle table, Snapshot snapshot) {
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      if (in.readByte() != VERSION) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            "a newer Tarn staged rows for "
                + table.location()
                + ". Commit them with that version.");
      } else if (in.readBoolean()) {
        return new PartRecord(true, List.of(), false);
      }
      Map<String, Column> written = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        written.put(text(in), new Column(text(in), in.readInt(), text(in), in.readBoolean()));
      }
      requireFit(written, table, snapshot);
      String partitioning = text(in);
      List<PartitionField> fields =
          Stream.concat(
                  Stream.of(snapshot.partitionFields()), snapshot.pastPartitionFields().stream())
              .filter(some -> some.toString().equals(partitioning))
              .findFirst()
              .orElseThrow(() -> changed(table, "the partitioning"));
      boolean ordered = text(in).equals(ordering(snapshot));
      List<DataFile> files = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        files.add(file(in, table.location(), snapshot, fields, written.keySet()));
      }
      return new PartRecord(false, files, ordered);
    } catch (IOException | IllegalArgumentException e) {
      throw TarnException.wrap(
          ErrorCode.TABLE_DAMAGED, "reading a staged part of " + table.location(), e);
    }
  }

  private static DataFile file(
      DataInputStream in,
      Location table,
      Snapshot snapshot,
      List<PartitionField> fields,
      Set<String> written)
      throws IOException {
    Location location = table.resolve(text(in));
    long rows = in.readLong();
    long bytes = in.readLong();
    List<Partition.Entry> entries = new ArrayList<>();
    for (PartitionField field : fields) {
      entries.add(new Partition.Entry(field, value(in)));
    }
    Map<String, ColumnStats> byName = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      byName.put(text(in), new ColumnStats(value(in), value(in), count(in), count(in)));
    }
    Map<ColumnPath, ColumnStats> stats = new HashMap<>();
    snapshot
        .definition()
        .schema()
        .leaves()
        .forEach(
            (path, field) -> {
              ColumnStats known = byName.get(path.toString());
              if (known != null) {
                stats.put(path, known);
              } else if (!written.contains(path.toString())
                  && snapshot.initialDefaults().isEmpty()) {
                // The column was added since.
                stats.put(
                    path, new ColumnStats(null, null, rows, field.type().isFloating() ? 0L : null));
              }
            });
    return new DataFile(location, rows, bytes, Partition.of(entries), stats, DataFile.Pending.NONE);
  }

  /** Files outlast the changes that the table's own files do: new columns, and wider types. */
  private static void requireFit(Map<String, Column> written, Handle table, Snapshot snapshot) {
    Map<String, Column> now = columns(snapshot);
    written.forEach(
        (path, then) -> {
          Column column = now.get(path);
          if (column == null
              || !column.storedName().equals(then.storedName())
              || column.id() != then.id()
              || (then.nullable() && !column.nullable())
              || !(column.type().equals(then.type()) || widened(then, column, table, snapshot))) {
            throw changed(table, "the column " + path);
          }
        });
    now.forEach(
        (path, column) -> {
          if (!written.containsKey(path)
              && !column.nullable()
              && now.keySet().stream()
                  .noneMatch(
                      outer -> path.startsWith(outer + ".") && !written.containsKey(outer))) {
            throw changed(table, "the column " + path);
          }
        });
  }

  private static boolean widened(Column from, Column to, Handle table, Snapshot snapshot) {
    return !from.type().isEmpty()
        && !to.type().isEmpty()
        && table.adapter().canWiden(snapshot.definition(), parse(from), parse(to));
  }

  private static DataType parse(Column column) {
    return Schema.parse("c " + column.type()).fields().get(0).type();
  }

  static TarnException changed(Handle table, String what) {
    return new TarnException(
        ErrorCode.SCHEMA_MISMATCH,
        what
            + " of "
            + table.location()
            + " changed after rows were staged for it, so they were not committed. Take the change back and resume the job; make such changes while it is stopped with a savepoint.");
  }

  private static Map<String, Column> columns(Snapshot snapshot) {
    Map<String, Column> columns = new LinkedHashMap<>();
    collect(ColumnPath.of(), snapshot.definition().schema().fields(), columns);
    return columns;
  }

  private static void collect(ColumnPath parent, List<Field> fields, Map<String, Column> columns) {
    for (Field field : fields) {
      ColumnPath path = parent.child(field.name());
      String type = field.type().isScalar() ? field.type().toString() : "";
      columns.put(
          path.toString(), new Column(field.storedName(), field.id(), type, field.nullable()));
      collect(path, field.type().children(), columns);
    }
  }

  private static String ordering(Snapshot snapshot) {
    return snapshot.definition().layout().ordering().toString();
  }

  private static void write(DataOutputStream out, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static String text(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt()), UTF_8);
  }

  private static @Nullable Long count(DataInputStream in) throws IOException {
    long count = in.readLong();
    return count < 0 ? null : count;
  }

  private static void writeValue(DataOutputStream out, @Nullable Value value) throws IOException {
    if (value instanceof Value.Bool bool) {
      out.writeByte('b');
      out.writeBoolean(bool.value());
    } else if (value instanceof Value.Int number) {
      out.writeByte('i');
      out.writeLong(number.value());
    } else if (value instanceof Value.Real real) {
      out.writeByte('r');
      out.writeDouble(real.value());
    } else if (value instanceof Value.Decimal decimal) {
      out.writeByte('d');
      write(out, decimal.value().toString());
    } else if (value instanceof Value.Text text) {
      out.writeByte('t');
      write(out, text.value());
    } else if (value instanceof Value.Bytes bytes) {
      out.writeByte('x');
      write(out, bytes.hex());
    } else {
      out.writeByte('n');
    }
  }

  private static @Nullable Value value(DataInputStream in) throws IOException {
    return switch (in.readByte()) {
      case 'b' -> new Value.Bool(in.readBoolean());
      case 'i' -> new Value.Int(in.readLong());
      case 'r' -> new Value.Real(in.readDouble());
      case 'd' -> new Value.Decimal(new BigDecimal(text(in)));
      case 't' -> new Value.Text(text(in));
      case 'x' -> new Value.Bytes(text(in));
      case 'n' -> null;
      default -> throw new IOException("unknown kind of value");
    };
  }
}
