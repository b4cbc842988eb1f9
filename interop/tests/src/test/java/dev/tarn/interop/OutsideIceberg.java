package dev.tarn.interop;

import static java.util.stream.Collectors.joining;

import dev.tarn.storage.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;

/** Does through Iceberg's library what Flink and Trino do to a table, and Spark's SQL cannot. */
final class OutsideIceberg {
  private static final Storage STORAGE = new Storage();

  private OutsideIceberg() {}

  static Table load(SharedTable table) {
    return new HadoopTables(STORAGE.hadoop()).load(table.path().toString());
  }

  /**
   * Commits an equality delete, and applies it to the model.
   *
   * @param keys a query that gives the compared columns
   * @param partition such as {@code p=1}; empty in a table without partitions
   */
  static void deleteEqual(SharedTable table, String keys, String partition) {
    Table iceberg = load(table);
    Model model = table.model();
    List<Types.NestedField> fields =
        model.query("DESCRIBE " + keys).stream()
            .map(row -> iceberg.schema().findField(String.valueOf(row.get(0))))
            .toList();
    Path file = table.path().resolve("data/" + UUID.randomUUID() + "-deletes.parquet");
    model.run(
        "COPY (%s) TO '%s' (FIELD_IDS {%s})"
            .formatted(
                keys,
                file,
                fields.stream()
                    .map(field -> field.name() + ": " + field.fieldId())
                    .collect(joining(", "))));
    PartitionSpec spec = iceberg.spec();
    FileMetadata.Builder entry =
        FileMetadata.deleteFileBuilder(spec)
            .ofEqualityDeletes(fields.stream().mapToInt(Types.NestedField::fieldId).toArray())
            .withPath(file.toString())
            .withFormat(FileFormat.PARQUET)
            .withFileSizeInBytes(file.toFile().length())
            .withRecordCount(model.query(keys).size());
    DeleteFile delete = (partition.isEmpty() ? entry : entry.withPartitionPath(partition)).build();
    iceberg.newRowDelta().addDeletes(delete).commit();
    model.run(
        "DELETE FROM t USING (%s) k WHERE %s%s"
            .formatted(
                keys,
                fields.stream()
                    .map(field -> "t.%s IS NOT DISTINCT FROM k.%1$s".formatted(field.name()))
                    .collect(joining(" AND ")),
                partition.isEmpty() ? "" : " AND t." + partition));
  }
}
