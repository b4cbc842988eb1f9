package dev.tarn.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.DataFile;
import dev.tarn.format.FileFacts;
import dev.tarn.format.TableFormat;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.storage.SeekableFile;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.ContentFileUtil;

/** Turns the delete files and deletion vectors of one data file into Tarn's terms. */
final class Deletes {
  private static final int PATH_ID = MetadataColumns.DELETE_FILE_PATH.fieldId();

  private final TableMetadata metadata;
  private final org.apache.iceberg.Schema schema;
  private final TablePaths paths;
  private final Storage storage;
  private final Map<List<Integer>, Schema> compared = new ConcurrentHashMap<>();

  Deletes(
      TableMetadata metadata, org.apache.iceberg.Schema schema, TablePaths paths, Storage storage) {
    this.metadata = metadata;
    this.schema = schema;
    this.paths = paths;
    this.storage = storage;
  }

  /** Several vectors may share a file. */
  static String idOf(DeleteFile delete) {
    String name = TablePaths.nameOf(delete.location());
    return delete.contentOffset() == null ? name : name + "@" + delete.contentOffset();
  }

  static boolean isEquality(DeleteFile delete) {
    return delete.content() == FileContent.EQUALITY_DELETES;
  }

  static boolean isEqualityAfter(DeleteFile delete, long sequence) {
    return isEquality(delete) && delete.dataSequenceNumber() > sequence;
  }

  /** Iceberg pairs a position delete file with its whole partition, whichever paths it holds. */
  static boolean mayName(DeleteFile delete, org.apache.iceberg.DataFile file) {
    if (isEquality(delete) || ContentFileUtil.isFileScoped(delete)) {
      return true;
    }
    String dataPath = file.location();
    // Tarn's names are random, so nothing that was committed before such a file can hold its name.
    if (TablePaths.nameOf(dataPath).startsWith(TableFormat.FILE_PREFIX)
        && file.fileSequenceNumber() != null
        && delete.fileSequenceNumber() != null
        && delete.fileSequenceNumber() < file.fileSequenceNumber()) {
      return false;
    }
    ByteBuffer lower = delete.lowerBounds() == null ? null : delete.lowerBounds().get(PATH_ID);
    ByteBuffer upper = delete.upperBounds() == null ? null : delete.upperBounds().get(PATH_ID);
    ByteBuffer path = ByteBuffer.wrap(dataPath.getBytes(UTF_8));
    if (lower == null
        || upper == null
        || !spelledAlike(lower, dataPath)
        || !spelledAlike(upper, dataPath)) {
      return true;
    }
    return Comparators.unsignedBytes().compare(lower, path) <= 0
        && Comparators.unsignedBytes().compare(path, upper) <= 0;
  }

  private static boolean spelledAlike(ByteBuffer bound, String path) {
    int start = Math.min(path.length(), FileFacts.PositionDeletes.rootOf(path).length() + 2);
    return UTF_8.decode(bound.duplicate()).toString().startsWith(path.substring(0, start));
  }

  static DataFile.Pending pending(org.apache.iceberg.DataFile file, List<DeleteFile> deletes) {
    if (deletes.isEmpty()) {
      return DataFile.Pending.NONE;
    }
    // Delete files may repeat each other's rows, so only the largest is sure.
    long deleted =
        deletes.stream()
            .filter(delete -> !isEquality(delete) && ContentFileUtil.isFileScoped(delete))
            .mapToLong(DeleteFile::recordCount)
            .max()
            .orElse(0);
    return new DataFile.Pending(
        deletes.stream().map(Deletes::idOf).sorted().toList(),
        Math.min(deleted, file.recordCount()));
  }

  FileFacts factsOf(org.apache.iceberg.DataFile file, List<DeleteFile> deletes) {
    BitSet deleted = new BitSet();
    List<FileFacts.PositionDeletes> positions = new ArrayList<>();
    List<FileFacts.EqualityDeletes> equalities = new ArrayList<>();
    for (DeleteFile delete : deletes) {
      Location location = paths.resolve(delete.location());
      long rows = delete.recordCount();
      long bytes = delete.fileSizeInBytes();
      if (ContentFileUtil.isDV(delete)) {
        IcebergStore.reading(location, () -> vector(location, delete))
            .forEach(position -> mark(deleted, position, file));
      } else if (isEquality(delete)) {
        Schema columns = compared.computeIfAbsent(delete.equalityFieldIds(), this::columns);
        equalities.add(new FileFacts.EqualityDeletes(location, rows, bytes, columns));
      } else {
        positions.add(new FileFacts.PositionDeletes(location, rows, bytes, file.location()));
      }
    }
    // Files from before an upgrade to version 3 have no lineage until the next commit.
    Long firstRowId = file.firstRowId();
    return new FileFacts(
        deleted,
        positions,
        equalities,
        firstRowId,
        firstRowId == null ? null : file.dataSequenceNumber());
  }

  /** Its length, checksum and count are verified. */
  private PositionDeleteIndex vector(Location file, DeleteFile delete) {
    long end = delete.contentOffset() + delete.contentSizeInBytes();
    try (SeekableFile in = storage.open(file, end)) {
      in.seek(delete.contentOffset());
      return PositionDeleteIndex.deserialize(
          in.readNBytes(Math.toIntExact(delete.contentSizeInBytes())), delete);
    } catch (IOException e) {
      throw StorageIo.failure(file, e);
    }
  }

  private static void mark(BitSet deleted, long position, org.apache.iceberg.DataFile file) {
    if (position >= file.recordCount()) {
      return;
    } else if (position >= Integer.MAX_VALUE) {
      throw new TarnException(
          ErrorCode.LIMIT_EXCEEDED,
          TablePaths.nameOf(file.location())
              + " has deletes beyond its 2 billionth row. Compact it with the engine that wrote it.");
    }
    deleted.set((int) position);
  }

  /** A delete stays in force when its column is dropped, so older schemas are searched too. */
  private Schema columns(List<Integer> ids) {
    List<org.apache.iceberg.Schema> candidates = new ArrayList<>(metadata.schemas());
    candidates.sort(Comparator.comparing(org.apache.iceberg.Schema::schemaId).reversed());
    candidates.add(0, schema);
    List<Field> fields = new ArrayList<>();
    for (int id : ids) {
      org.apache.iceberg.Schema holder =
          candidates.stream()
              .filter(candidate -> candidate.findField(id) != null)
              .findFirst()
              .orElseThrow(
                  () ->
                      new TarnException(
                          ErrorCode.TABLE_DAMAGED,
                          "an equality delete compares the field %d, which no schema of the table has. Repair it with the engine that wrote it."
                              .formatted(id)));
      Schemas.read(TypeUtil.select(holder, Set.of(id)))
          .fields()
          .forEach(field -> merge(fields, field));
    }
    return new Schema(fields);
  }

  private static void merge(List<Field> fields, Field field) {
    for (int i = 0; i < fields.size(); i++) {
      Field known = fields.get(i);
      if (known.id() == field.id()) {
        List<Field> children = new ArrayList<>(known.type().children());
        field.type().children().forEach(child -> merge(children, child));
        fields.set(i, known.withType(known.type().withChildren(children)));
        return;
      }
    }
    // A dropped field's name may have been given to another.
    boolean taken = fields.stream().anyMatch(known -> known.name().equalsIgnoreCase(field.name()));
    fields.add(taken ? field.renamed(field.name() + "_" + field.id()) : field);
  }
}
