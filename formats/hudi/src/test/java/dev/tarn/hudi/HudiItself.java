package dev.tarn.hudi;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.avro.model.HoodieMetadataColumnStats;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.ColumnStatsIndexPrefixRawKey;
import org.apache.hudi.metadata.FileSystemBackedTableMetadata;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;

/** Reads and writes a test table with Hudi's own views and write client. */
record HudiItself(TestTable table, boolean keepsMetadata) {
  HudiItself(TestTable table) {
    this(table, true);
  }

  /** An empty table of some version, without a metadata table. */
  static TestTable create(Path path, int version) throws IOException {
    TestTable table = new TestTable(path);
    HoodieTableMetaClient.newTableBuilder()
        .setTableType("COPY_ON_WRITE")
        .setTableName("t")
        .setTableVersion(version)
        .setRecordKeyFields("id")
        .setTableCreateSchema(AvroSchemas.create("t", TestTable.KEYED.schema().fields()).toString())
        .initTable(table.folder.libraryStorage(), table.folder.address());
    return table;
  }

  void archive() {
    try (HoodieJavaWriteClient<Object> client =
        client(
            Map.of(
                "hoodie.keep.min.commits",
                "2",
                "hoodie.keep.max.commits",
                "3",
                "hoodie.clean.commits.retained",
                "1"))) {
      client.archive();
    }
  }

  /** By record key, the file group that the record index names. */
  Map<String, String> recordIndex(List<String> keys) {
    try (HoodieBackedTableMetadata metadata = metadata()) {
      return metadata
          .readRecordIndexLocationsWithKeys(HoodieListData.eager(keys))
          .collectAsList()
          .stream()
          .collect(toMap(found -> found.getKey(), found -> found.getValue().getFileId()));
    }
  }

  /** The ids in the base files, which the metadata table and a listing must agree on. */
  List<Long> ids() throws Exception {
    HoodieTableMetaClient client = table.folder.metaClient();
    List<Long> listed =
        ids(
            new FileSystemBackedTableMetadata(
                new HoodieLocalEngineContext(client.getStorageConf()),
                client.getTableConfig(),
                client.getStorage(),
                table.folder.address()));
    assertThat(ids(metadata())).isEqualTo(listed);
    return listed;
  }

  private List<Long> ids(HoodieTableMetadata source) throws Exception {
    HoodieTableMetaClient client = table.folder.metaClient();
    try (source;
        HoodieTableFileSystemView view =
            new HoodieTableFileSystemView(
                source,
                client,
                client.getActiveTimeline().filterCompletedAndCompactionInstants())) {
      return TestTable.idsIn(
          source.getAllPartitionPaths().stream()
              .flatMap(view::getLatestBaseFiles)
              .map(file -> Location.parse(file.getPath()).toPath()));
    }
  }

  private HoodieBackedTableMetadata metadata() {
    HoodieTableMetaClient client = table.folder.metaClient();
    return new HoodieBackedTableMetadata(
        new HoodieLocalEngineContext(client.getStorageConf()),
        client.getStorage(),
        HoodieMetadataConfig.newBuilder().enable(true).build(),
        table.folder.address());
  }

  List<HoodieColumnRangeMetadata<?>> stats(String index, String column) {
    try (HoodieBackedTableMetadata metadata = metadata()) {
      List<HoodieColumnRangeMetadata<?>> ranges = new ArrayList<>();
      for (var record :
          metadata
              .getRecordsByKeyPrefixes(
                  HoodieListData.eager(List.of(new ColumnStatsIndexPrefixRawKey(column))),
                  index,
                  true)
              .collectAsList()) {
        HoodieMetadataColumnStats stats = record.getData().getColumnStatMetadata().get();
        ranges.add(HoodieColumnRangeMetadata.fromColumnStats(stats));
      }
      return ranges;
    }
  }

  HoodieJavaWriteClient<Object> client() {
    return client(Map.of());
  }

  HoodieJavaWriteClient<Object> client(Map<String, String> settings) {
    HoodieWriteConfig config =
        HoodieWriteConfig.newBuilder()
            .withEngineType(EngineType.JAVA)
            .withProps(settings)
            .withWriteTableVersion(((HudiSnapshot) table.store.current()).config().version())
            .withPath(table.folder.address())
            .withProperties(table.folder.metaClient().getTableConfig().getProps())
            .withSchema(((HudiSnapshot) table.store.current()).avro().toString())
            .withProps(
                Map.of(
                    "hoodie.embed.timeline.server",
                    "false",
                    "hoodie.write.markers.type",
                    "DIRECT",
                    "hoodie.index.type",
                    "SIMPLE",
                    "hoodie.parquet.small.file.limit",
                    "0",
                    "hoodie.metadata.enable",
                    Boolean.toString(keepsMetadata),
                    "hoodie.metadata.index.column.stats.enable",
                    "true"))
            .build();
    return new HoodieJavaWriteClient<>(
        new HoodieJavaEngineContext(table.folder.libraryStorage()), config);
  }

  void upsert(String name, long... ids) {
    upsertAt(2, name, ids);
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  void upsertAt(long time, String name, long... ids) {
    List records = new ArrayList<HoodieRecord>();
    for (long id : ids) {
      GenericRecord row = new GenericData.Record(((HudiSnapshot) table.store.current()).avro());
      row.put("id", id);
      row.put("name", name);
      if (row.hasField("ts")) {
        row.put("ts", time);
      }
      records.add(new HoodieAvroIndexedRecord(new HoodieKey(Long.toString(id), ""), row));
    }
    try (HoodieJavaWriteClient<Object> client = client()) {
      String instant = client.startCommit();
      List<WriteStatus> written = client.upsert(records, instant);
      assertThat(written)
          .isNotEmpty()
          .allSatisfy(status -> assertThat(status.getErrors()).isEmpty());
      client.commit(instant, written);
    }
  }

  void delete(long id) {
    try (HoodieJavaWriteClient<Object> client = client()) {
      String instant = client.startCommit();
      client.commit(
          instant,
          client.delete(new ArrayList<>(List.of(new HoodieKey(Long.toString(id), ""))), instant));
    }
  }
}
