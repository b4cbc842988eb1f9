package dev.tarn.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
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
import io.delta.kernel.TableManager;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.util.Utils;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A table whose data files are empty, since the adapter never opens one that has statistics. */
final class TestTable {
  static final Storage STORAGE = new Storage();
  static final DeltaFormat FORMAT = new DeltaFormat(STORAGE);

  final Location location;
  final LogFolder log;
  final TableStore store;

  private TestTable(Location location, TableStore store) {
    this.location = location;
    this.log = new LogFolder(STORAGE, location);
    this.store = store;
  }

  static TableDefinition columns(String columns) {
    return TableDefinition.of(Schema.parse(columns));
  }

  static TableDefinition clustered(TableDefinition table, String... columns) {
    return table.withLayout(Layout.NONE.withClusteredBy(List.of(columns)));
  }

  static TableDefinition partitioned(TableDefinition table, String... columns) {
    return table.withLayout(Layout.NONE.withPartitionKey(List.of(columns)));
  }

  static TableDefinition with(TableDefinition table, String property, String value) {
    Map<String, String> properties = new HashMap<>(table.properties());
    properties.put(property, value);
    return table.withProperties(properties);
  }

  static Partition partition(String column, Value value) {
    return Partition.of(List.of(new Partition.Entry(PartitionField.identity(column), value)));
  }

  /** Not committed yet. */
  static TestTable create(Path folder, TableDefinition definition) {
    assertThat(FORMAT.check(definition, Optional.empty())).isEmpty();
    return new TestTable(Location.of(folder), FORMAT.create(Location.of(folder), definition));
  }

  static TestTable open(Path folder) {
    return new TestTable(Location.of(folder), FORMAT.open(Location.of(folder)));
  }

  /** A table as another engine would write it. Single quotes in the JSON stand for double ones. */
  static TestTable foreign(
      Path folder, String protocol, String fields, String partitions, String properties) {
    TestTable table = open(folder);
    table.commitLines(
        "{'protocol':{" + protocol + "}}",
        "{'metaData':{'id':'x','format':{'provider':'parquet','options':{}},'schemaString':"
            + quoted("{'type':'struct','fields':[" + fields + "]}")
            + ",'partitionColumns':["
            + partitions
            + "],'configuration':{"
            + properties
            + "}}}");
    return table;
  }

  static String field(String name, String type, String metadata) {
    return "{'name':'%s','type':'%s','nullable':true,'metadata':{%s}}"
        .formatted(name, type, metadata);
  }

  static String quoted(String json) {
    return "'" + json.replace("'", "\\'") + "'";
  }

  static String addLine(String path, String partitionValues, String more) {
    return "{'add':{'path':'%s','partitionValues':{%s},'size':1,'modificationTime':1,'dataChange':true,'stats':%s%s}}"
        .formatted(path, partitionValues, quoted("{'numRecords':2}"), more);
  }

  void commitLines(String... lines) {
    long next = log.entries().mapToLong(LogFolder.Entry::version).max().orElse(-1) + 1;
    put(log.commit(next), String.join("\n", lines).replace('\'', '"') + "\n");
  }

  static Location put(Location file, String content) {
    try {
      STORAGE.put(file, content.getBytes(UTF_8));
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Read by a store that has seen nothing yet. */
  Snapshot reread() {
    return FORMAT.open(location).current();
  }

  static DataFile file(
      Transaction transaction, Partition partition, Map<ColumnPath, ColumnStats> stats) {
    return new DataFile(
        put(transaction.newFile(partition), ""), 3, 100, partition, stats, DataFile.Pending.NONE);
  }

  static Change adding(DataFile file) {
    return new Change(List.of(file), List.of(), Ordering.NONE, Optional.empty());
  }

  DataFile append() {
    return append(Partition.NONE, Map.of());
  }

  DataFile append(Partition partition, Map<ColumnPath, ColumnStats> stats) {
    return write(Operation.APPEND, partition, stats, List.of(), Ordering.NONE, Optional.empty());
  }

  /** Puts one file in the place of all. */
  DataFile replaceAll(Operation operation, Ordering ordering) {
    List<DataFile> old = store.current().files();
    return write(operation, old.get(0).partition(), Map.of(), old, ordering, Optional.empty());
  }

  DataFile write(
      Operation operation,
      Partition partition,
      Map<ColumnPath, ColumnStats> stats,
      List<DataFile> removed,
      Ordering ordering,
      Optional<String> batchId) {
    Snapshot base = store.current();
    Transaction transaction = store.begin(base, operation, List.of());
    DataFile file = file(transaction, partition, stats);
    assertThat(transaction.commit(base, new Change(List.of(file), removed, ordering, batchId)))
        .isInstanceOf(CommitOutcome.Landed.class);
    return file;
  }

  TableDefinition alter(UnaryOperator<TableDefinition> change) {
    Snapshot base = store.current();
    TableDefinition next = change.apply(base.definition());
    assertThat(FORMAT.check(next, base.version().map(unused -> base.definition()))).isEmpty();
    assertThat(store.alter(base, next)).isInstanceOf(CommitOutcome.Landed.class);
    return reread().definition();
  }

  /** The actions of one kind in a commit. */
  List<JsonNode> actions(long version, String kind) {
    try {
      return Files.readAllLines(log.commit(version).toPath()).stream()
          .map(line -> Json.parse(line).path(kind))
          .filter(JsonNode::isObject)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  JsonNode action(long version, String kind) {
    List<JsonNode> actions = actions(version, kind);
    assertThat(actions).hasSize(1);
    return actions.get(0);
  }

  /** The live files by Kernel's own replay, which shares no reconciling with Tarn's. */
  List<Location> filesByKernel() {
    Engine engine = DefaultEngine.create(STORAGE.hadoop());
    List<Row> rows =
        Utils.intoRows(
                TableManager.loadSnapshot(location.path())
                    .build(engine)
                    .getScanBuilder()
                    .build()
                    .getScanFiles(engine))
            .toInMemoryList();
    return rows.stream()
        .map(row -> Location.parse(InternalScanFileUtils.getAddFileStatus(row).getPath()))
        .toList();
  }

  static void assertFails(ErrorCode code, String text, Runnable work) {
    assertThatThrownBy(work::run)
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(TarnException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
