package dev.tarn.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Location;
import dev.tarn.core.TimelineEntry;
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
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;

/** A table whose data files are only names, with Iceberg's Hadoop tables as the other engine. */
final class Fixture {
  static final Storage STORAGE = new Storage();
  static final IcebergFormat FORMAT = new IcebergFormat(STORAGE);

  final Location location;
  final TableStore store;

  /** Makes the table, with no snapshot. */
  Fixture(Path folder, TableDefinition definition) {
    assertThat(FORMAT.check(definition, Optional.empty())).isEmpty();
    location = Location.of(folder);
    store = FORMAT.create(location, definition);
    Snapshot unborn = store.current();
    assertThat(store.alter(unborn, unborn.definition())).isInstanceOf(CommitOutcome.Landed.class);
  }

  Fixture(Path folder, String columns) {
    this(folder, definition(columns));
  }

  static Fixture withProperty(Path folder, String key, String value) {
    return new Fixture(folder, definition("id int").withProperties(Map.of(key, value)));
  }

  static TableDefinition definition(String columns, String... partitionedBy) {
    return TableDefinition.of(Schema.parse(columns))
        .withLayout(
            Layout.NONE.withPartitionedBy(
                Stream.of(partitionedBy).map(PartitionField::parse).toList()));
  }

  static DataFile file(
      Transaction transaction, Partition partition, Map<ColumnPath, ColumnStats> stats) {
    return new DataFile(
        transaction.newFile(partition), 3, 100, partition, stats, DataFile.Pending.NONE);
  }

  static Change adding(Transaction transaction, List<DataFile> removed, String batch) {
    return new Change(
        List.of(file(transaction, Partition.NONE, Map.of())),
        removed,
        Ordering.NONE,
        Optional.of(batch));
  }

  Version commit(Operation operation, Function<Transaction, Change> change) {
    Snapshot base = store.current();
    try (Transaction transaction = store.begin(base, operation, List.of())) {
      return ((CommitOutcome.Landed) transaction.commit(base, change.apply(transaction)))
          .version()
          .orElseThrow();
    }
  }

  Version append(String batch) {
    return commit(Operation.APPEND, transaction -> adding(transaction, List.of(), batch));
  }

  Version overwrite(String batch) {
    return commit(Operation.OVERWRITE, transaction -> adding(transaction, files(), batch));
  }

  /** Appends one file under the current partition fields, and returns it as it is read back. */
  DataFile append(Map<ColumnPath, ColumnStats> stats, Value... partitionValues) {
    Snapshot base = store.current();
    List<Partition.Entry> entries = new ArrayList<>();
    for (PartitionField field : base.partitionFields()) {
      entries.add(new Partition.Entry(field, partitionValues[entries.size()]));
    }
    commit(
        Operation.APPEND,
        transaction ->
            new Change(
                List.of(file(transaction, Partition.of(entries), stats)),
                List.of(),
                base.definition().layout().ordering(),
                Optional.empty()));
    return files().get(files().size() - 1);
  }

  void alter(UnaryOperator<TableDefinition> change) {
    Snapshot base = store.current();
    TableDefinition next = change.apply(base.definition());
    assertThat(FORMAT.check(next, Optional.of(base.definition()))).isEmpty();
    assertThat(store.alter(base, next)).isInstanceOf(CommitOutcome.Landed.class);
  }

  List<DataFile> files() {
    return store.current().files();
  }

  TableDefinition stored() {
    return store.current().definition();
  }

  List<String> actions() {
    return store.timeline().stream().map(TimelineEntry::action).toList();
  }

  Table outside() {
    return new HadoopTables(STORAGE.hadoop()).load(location.path());
  }

  /** The files that the other engine would open. */
  List<org.apache.iceberg.DataFile> planned(Expression filter) throws IOException {
    List<org.apache.iceberg.DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = outside().newScan().filter(filter).planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    }
    return files;
  }

  List<String> metadataNames() {
    return STORAGE.list(location.resolve("metadata"));
  }
}
