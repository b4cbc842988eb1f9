package dev.tarn.hudi;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.tarn.core.Location;
import dev.tarn.schema.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.generic.GenericData;
import org.apache.hudi.avro.model.HoodieMetadataFileInfo;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.avro.model.HoodieWriteStat;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.log.block.HoodieHFileDataBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;

/**
 * Commits to the metadata table with the library's log writer. Its write client would do the same,
 * but needs seconds to start and lists the timeline dozens of times.
 *
 * <p>A commit here has the instant of the data commit that it describes, and readers count it only
 * once that one has completed.
 */
final class MetadataTable {
  static final String FILES = "files";
  static final String COLUMN_STATS = "column_stats";
  static final String PARTITION_STATS = "partition_stats";

  /** The key of the entry that lists the partitions. */
  static final String ALL_PARTITIONS = "__all_partitions__";

  /** In the place of a record's type: the key is to be deleted. */
  static final int GONE = -1;

  private static final String FIRST_INSTANT = "00000000000000000";
  private static final String TOKEN = "0-0-0";

  private final TableFolder folder;
  private final TableConfig config;

  private MetadataTable(TableFolder folder, TableConfig config) {
    this.folder = folder;
    this.config = config;
  }

  static Optional<MetadataTable> open(TableFolder table, TableConfig data) throws IOException {
    if (!data.hasIndex(FILES) || !table.metadataTable().holdsTable()) {
      return Optional.empty();
    }
    // It has no time zone of its own, but shares its instants with the data table.
    Map<String, String> values = new HashMap<>(TableConfig.read(table.metadataTable()).values());
    values.put(TableConfig.TIME_ZONE, data.get(TableConfig.TIME_ZONE));
    return Optional.of(new MetadataTable(table.metadataTable(), new TableConfig(values)));
  }

  /** Writes the metadata table of an empty table: one empty file group for each index. */
  static void create(TableFolder table, TableConfig data) throws IOException {
    Map<String, String> values = new HashMap<>(NewTable.FIXED);
    values.remove(TableConfig.HIVE_STYLE);
    values.put(TableConfig.NAME, data.get(TableConfig.NAME) + "_metadata");
    values.put(TableConfig.TYPE, TableConfig.MERGE_ON_READ);
    values.put(TableConfig.BASE_FORMAT, "HFILE");
    values.put(TableConfig.KEY_FIELDS, "key");
    values.put(TableConfig.KEY_GENERATOR, "HOODIE_TABLE_METADATA");
    values.put(TableConfig.META_FIELDS, "false");
    values.put(TableConfig.MERGE_MODE, "CUSTOM");
    values.put("hoodie.record.merge.strategy.id", "00000000-0000-0000-0000-000000000000");
    values.put(TableConfig.PAYLOAD, "org.apache.hudi.metadata.HoodieMetadataPayload");
    MetadataTable created = new MetadataTable(table.metadataTable(), new TableConfig(values));
    NewTable.layFolders(created.folder, created.config);
    created.config.write(created.folder);
    Map<String, List<HoodieMetadataRecord>> records = new HashMap<>();
    for (String index : data.list(TableConfig.INDEXES)) {
      created.folder.markPartition(index, FIRST_INSTANT);
      records.put(index, index.equals(FILES) ? fileRecords(List.of(), false) : List.of());
    }
    created.commit(FIRST_INSTANT, records);
  }

  static String partitionKey(String partition) {
    return partition.isEmpty() ? "." : partition;
  }

  /** The entries that add files to the list of the table's files, or take them off it. */
  static List<HoodieMetadataRecord> fileRecords(List<StoredFile> files, boolean deleted) {
    Map<String, Map<String, HoodieMetadataFileInfo>> byPartition = new HashMap<>();
    for (StoredFile file : files) {
      byPartition
          .computeIfAbsent(partitionKey(file.partition()), key -> new HashMap<>())
          .put(file.name().text(), new HoodieMetadataFileInfo(deleted ? 0 : file.bytes(), deleted));
    }
    List<HoodieMetadataRecord> records = new ArrayList<>();
    Map<String, HoodieMetadataFileInfo> partitions = new HashMap<>();
    byPartition.forEach(
        (partition, names) -> {
          partitions.put(partition, new HoodieMetadataFileInfo(0L, false));
          records.add(listing(partition, MetadataPartitionType.FILES, names));
        });
    records.add(listing(ALL_PARTITIONS, MetadataPartitionType.ALL_PARTITIONS, partitions));
    return records;
  }

  private static HoodieMetadataRecord listing(
      String key, MetadataPartitionType type, Map<String, HoodieMetadataFileInfo> names) {
    return new HoodieMetadataRecord(key, type.getRecordType(), names, null, null, null, null);
  }

  Timeline timeline() {
    return Timeline.read(folder, config);
  }

  /** Whether a writer that had the metadata table switched off has committed behind its back. */
  static boolean isBehind(HudiSnapshot snapshot) throws IOException {
    List<Event> known =
        open(snapshot.table(), snapshot.config())
            .map(table -> table.timeline().commits())
            .orElse(List.of());
    Set<String> times = known.stream().map(Event::time).collect(toSet());
    return !known.isEmpty()
        && snapshot.cut().commits().stream()
            .anyMatch(
                commit ->
                    commit.time().compareTo(known.get(0).completed()) > 0
                        && !times.contains(commit.time()));
  }

  /** Commits entries, by index, and returns the completion time. */
  String commit(String instant, Map<String, List<HoodieMetadataRecord>> records)
      throws IOException {
    Timeline timeline = timeline();
    Event event = Event.requested(instant, Event.DELTA_COMMIT);
    timeline.start(event, new byte[0]);
    List<HoodieWriteStat> written = new ArrayList<>();
    try (HoodieStorage storage =
        new HoodieHadoopStorage(folder.address(), folder.libraryStorage())) {
      for (String index : records.keySet()) {
        List<String> groups = groups(index, instant);
        Map<Integer, List<HoodieMetadataRecord>> byGroup =
            records.get(index).stream()
                .collect(
                    groupingBy(
                        record ->
                            groups.size() == 1
                                ? 0
                                : HoodieTableMetadataUtil.mapRecordKeyToFileGroupIndex(
                                    record.getKey(), groups.size())));
        for (int i = 0; i < groups.size(); i++) {
          if (byGroup.containsKey(i) || instant.equals(FIRST_INSTANT)) {
            written.add(
                append(storage, index, groups.get(i), instant, byGroup.getOrDefault(i, List.of())));
          }
        }
      }
    }
    Event done =
        event.completedAt(timeline.after(Collections.max(List.of(instant, timeline.newestTime()))));
    timeline.publish(
        done,
        Commits.body(
            config,
            "UPSERT_PREPPED",
            written,
            Map.of(CommitBody.SCHEMA, HoodieMetadataRecord.getClassSchema().toString())));
    return done.completed();
  }

  /** An index's file groups, in the order in which keys are spread over them. */
  private List<String> groups(String index, String instant) throws IOException {
    if (instant.equals(FIRST_INSTANT)) {
      return List.of(MetadataPartitionType.fromPartitionPath(index).getFileIdPrefix() + "0000-0");
    }
    List<String> groups =
        folder.storage().list(folder.root().resolve(index)).stream()
            .flatMap(name -> FileName.parse(name).stream())
            .map(FileName::group)
            .distinct()
            .sorted()
            .toList();
    if (groups.isEmpty()) {
      throw new IOException("the metadata index " + index + " has no files");
    }
    return groups;
  }

  private HoodieWriteStat append(
      HoodieStorage storage,
      String index,
      String group,
      String instant,
      List<HoodieMetadataRecord> records)
      throws IOException {
    StoragePath parent = new StoragePath(folder.address(), index);
    HoodieLogFile log;
    try (HoodieLogFormat.Writer writer =
        HoodieLogFormat.newWriterBuilder()
            .onParentPath(parent)
            .withStorage(storage)
            .withFileId(group)
            .withInstantTime(instant)
            .withLogVersion(HoodieLogFile.LOGFILE_BASE_VERSION)
            .withLogWriteToken(TOKEN)
            .withFileSize(0L)
            .withSizeThreshold(Long.MAX_VALUE)
            .withFileExtension(HoodieLogFile.DELTA_EXTENSION)
            .build()) {
      log = writer.appendBlocks(blocks(index, instant, records, parent)).logFile();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
    Location file = folder.root().resolve(index).resolve(log.getFileName());
    HoodieWriteStat stat =
        Commits.stat(
            new StoredFile(
                index, FileName.of(file), folder.storage().stat(file).orElseThrow().bytes()),
            records.size(),
            Commits.NO_COMMIT);
    stat.setLogFiles(List.of(file.name()));
    stat.setLogVersion(HoodieLogFile.LOGFILE_BASE_VERSION);
    stat.setLogOffset(0L);
    stat.setBaseFile("");
    return stat;
  }

  @SuppressWarnings("rawtypes")
  private static List<HoodieLogBlock> blocks(
      String index, String instant, List<HoodieMetadataRecord> records, StoragePath parent) {
    Map<HeaderMetadataType, String> header =
        Map.of(HeaderMetadataType.INSTANT_TIME, instant, HeaderMetadataType.SCHEMA, Stored.TEXT);
    List<HoodieRecord> kept = new ArrayList<>();
    List<Pair<DeleteRecord, Long>> gone = new ArrayList<>();
    // An HFile is ordered by the bytes of its keys.
    for (HoodieMetadataRecord record :
        records.stream()
            .sorted(Comparator.comparing(record -> new Value.Text(record.getKey())))
            .toList()) {
      HoodieKey key = new HoodieKey(record.getKey(), index);
      if (record.getType() == GONE) {
        gone.add(Pair.of(DeleteRecord.create(key), -1L));
      } else {
        kept.add(new HoodieAvroIndexedRecord(key, Stored.withMetaColumns(record)));
      }
    }
    List<HoodieLogBlock> blocks = new ArrayList<>();
    if (!kept.isEmpty()) {
      blocks.add(new HoodieHFileDataBlock(kept, new HashMap<>(header), "GZ", parent));
    }
    if (!gone.isEmpty() || kept.isEmpty()) {
      blocks.add(new HoodieDeleteBlock(gone, new HashMap<>(header)));
    }
    return blocks;
  }

  /** Takes back a commit, finished or not, whose data commit did not complete. */
  void undo(String instant) {
    List<Location> states = timeline().filesOf(instant);
    if (states.isEmpty()) {
      return;
    }
    // The completed state goes first and the pending ones last, so the logs never count meanwhile.
    states.stream().filter(state -> state.name().contains("_")).forEach(folder.storage()::delete);
    for (String index : List.of(FILES, COLUMN_STATS, PARTITION_STATS)) {
      Location parent = folder.root().resolve(index);
      for (String name : folder.storage().list(parent)) {
        if (FileName.parse(name).filter(file -> file.instant().equals(instant)).isPresent()) {
          folder.storage().delete(parent.resolve(name));
        }
      }
    }
    states.forEach(folder.storage()::delete);
  }

  /** The form of an entry in a log file, which has meta columns that stay empty. */
  private static final class Stored {
    static final org.apache.avro.Schema SCHEMA =
        HoodieSchemaUtils.addMetadataFields(
                HoodieSchema.fromAvroSchema(HoodieMetadataRecord.getClassSchema()))
            .toAvroSchema();
    static final String TEXT = SCHEMA.toString();

    static GenericData.Record withMetaColumns(HoodieMetadataRecord record) {
      GenericData.Record stored = new GenericData.Record(SCHEMA);
      record
          .getSchema()
          .getFields()
          .forEach(field -> stored.put(field.name(), record.get(field.pos())));
      return stored;
    }
  }
}
