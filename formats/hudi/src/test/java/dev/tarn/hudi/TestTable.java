package dev.tarn.hudi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Location;
import dev.tarn.core.Version;
import dev.tarn.format.Change;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableStore;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Layout;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;

/** A table of ids and names, with just enough of the pipeline to write to it. */
final class TestTable {
  static final HudiFormat FORMAT = new HudiFormat(new Storage());
  static final TableDefinition PLAIN =
      TableDefinition.of(Schema.parse("id bigint, name string, p string"));
  static final TableDefinition KEYED = PLAIN.withKey(List.of("id"));
  static final TableDefinition PARTITIONED =
      KEYED.withLayout(Layout.NONE.withPartitionKey(List.of("p")));
  static final ColumnPath ID = ColumnPath.of("id");

  final Location location;
  final TableFolder folder;
  final TableStore store;

  TestTable(Path path, TableDefinition definition) {
    this(Location.of(path), FORMAT.create(Location.of(path), definition));
  }

  TestTable(Path path) {
    this(Location.of(path), FORMAT.open(Location.of(path)));
  }

  private TestTable(Location location, TableStore store) {
    this.location = location;
    this.folder = new TableFolder(new Storage(), location);
    this.store = store;
  }

  static Partition partition(String value) {
    return Partition.of(
        List.of(
            new Partition.Entry(
                PartitionField.identity("p"), value == null ? null : new Value.Text(value))));
  }

  static Change change(List<DataFile> added, List<DataFile> removed) {
    return new Change(added, removed, Ordering.NONE, Optional.empty());
  }

  Transaction begin(Operation operation) {
    return store.begin(store.current(), operation, List.of());
  }

  /** Commits on the newest snapshot, and returns the version. */
  Version land(Transaction transaction, Change change) {
    try (transaction) {
      CommitOutcome outcome = transaction.commit(store.current(), change);
      assertThat(outcome).isInstanceOf(CommitOutcome.Landed.class);
      return ((CommitOutcome.Landed) outcome).version().orElseThrow();
    }
  }

  Version append(long... ids) {
    return append(Partition.NONE, ids);
  }

  Version append(Partition partition, long... ids) {
    Transaction transaction = begin(Operation.APPEND);
    return land(
        transaction,
        change(List.of(write(transaction.newFile(partition), partition, ids)), List.of()));
  }

  /** Rewrites an unpartitioned table into one file. */
  Version optimize() {
    List<DataFile> inputs = store.current().files();
    long[] ids = ids().stream().mapToLong(Long::longValue).toArray();
    Transaction transaction = store.begin(store.current(), Operation.OPTIMIZE, inputs);
    return land(
        transaction,
        change(List.of(write(transaction.newFile(Partition.NONE), Partition.NONE, ids)), inputs));
  }

  org.apache.avro.Schema fileSchema() {
    return HoodieSchemaUtils.addMetadataFields(
            HoodieSchema.fromAvroSchema(((HudiSnapshot) store.current()).avro()))
        .toAvroSchema();
  }

  DataFile write(Location file, Partition partition, long... ids) {
    org.apache.avro.Schema schema = fileSchema();
    try {
      Files.createDirectories(file.toPath().getParent());
      try (ParquetWriter<GenericRecord> writer =
          AvroParquetWriter.<GenericRecord>builder(new LocalOutputFile(file.toPath()))
              .withConf(new PlainParquetConfiguration())
              .withDataModel(GenericData.get())
              .withSchema(schema)
              .build()) {
        for (long id : ids) {
          GenericRecord row = new GenericData.Record(schema);
          row.put(AvroSchemas.COMMIT_TIME, FileName.of(file).instant());
          row.put(AvroSchemas.RECORD_KEY, Long.toString(id));
          row.put(AvroSchemas.PARTITION_PATH, folder.partitionOf(file));
          row.put("id", id);
          row.put("name", "old");
          if (row.hasField("ts")) {
            row.put("ts", 1L);
          }
          writer.write(row);
        }
      }
      Map<ColumnPath, ColumnStats> stats =
          ids.length == 0
              ? Map.of()
              : Map.of(
                  ID,
                  new ColumnStats(
                      new Value.Int(Arrays.stream(ids).min().orElseThrow()),
                      new Value.Int(Arrays.stream(ids).max().orElseThrow()),
                      0L,
                      null));
      return new DataFile(
          file, ids.length, Files.size(file.toPath()), partition, stats, DataFile.Pending.NONE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The ids in the table, as a new process finds them. */
  List<Long> ids() {
    return ids(FORMAT.open(location).current());
  }

  static List<Long> ids(Snapshot snapshot) {
    return idsIn(snapshot.files().stream().map(file -> file.location().toPath()));
  }

  static List<Long> idsIn(Stream<Path> files) {
    return files
        .flatMap(file -> rows(file).stream())
        .map(row -> (Long) row.get("id"))
        .sorted()
        .toList();
  }

  static List<GenericRecord> rows(Path file) {
    try (ParquetReader<GenericRecord> reader =
        AvroParquetReader.<GenericRecord>builder(
                new LocalInputFile(file), new PlainParquetConfiguration())
            .withDataModel(GenericData.get())
            .build()) {
      List<GenericRecord> rows = new ArrayList<>();
      for (GenericRecord row = reader.read(); row != null; row = reader.read()) {
        rows.add(row);
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sets properties behind Tarn's back, as another engine would. */
  void configure(Map<String, String> properties) throws IOException {
    Map<String, String> values = new HashMap<>(TableConfig.read(folder).values());
    values.putAll(properties);
    new TableConfig(values).write(folder);
  }
}
