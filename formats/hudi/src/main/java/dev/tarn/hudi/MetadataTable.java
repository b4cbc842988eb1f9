package dev.tarn.hudi;

import static java.util.stream.Collectors.toSet;

import dev.tarn.core.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.avro.model.HoodieMetadataFileInfo;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.avro.model.HoodieWriteStat;
import org.apache.hudi.metadata.MetadataPartitionType;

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
  static final String RECORD_INDEX = "record_index";
  static final String BLOOM_FILTERS = "bloom_filters";

  /** The key of the entry that lists the partitions. */
  static final String ALL_PARTITIONS = "__all_partitions__";

  /** In the place of a record's type: the key is to be deleted. */
  static final int GONE = -1;

  private static final String FIRST_INSTANT = "00000000000000000";

  private final TableFolder table;
  private final TableConfig data;
  private final TableFolder folder;
  private final TableConfig config;

  private MetadataTable(TableFolder table, TableConfig data, TableConfig config) {
    this.table = table;
    this.data = data;
    this.folder = table.metadataTable();
    this.config = config;
  }

  static Optional<MetadataTable> open(TableFolder table, TableConfig data) throws IOException {
    if (!data.hasIndex(FILES) || !table.metadataTable().holdsTable()) {
      return Optional.empty();
    }
    // It has no time zone of its own, but shares its instants with the data table.
    Map<String, String> values = new HashMap<>(TableConfig.read(table.metadataTable()).values());
    values.put(TableConfig.TIME_ZONE, data.get(TableConfig.TIME_ZONE));
    return Optional.of(new MetadataTable(table, data, new TableConfig(values)));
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
    MetadataTable created = new MetadataTable(table, data, new TableConfig(values));
    NewTable.layFolders(created.folder, created.config);
    created.config.write(created.folder);
    for (String index : data.list(TableConfig.INDEXES)) {
      created.folder.markPartition(index, FIRST_INSTANT);
    }
    created.commit(FIRST_INSTANT, Entries.of(Map.of(FILES, fileRecords(List.of(), false))));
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

  /**
   * Commits entries, and returns the completion time. The commit is never seen pending, as a writer
   * that believes itself alone would roll it back.
   */
  String commit(String instant, Entries entries) throws IOException {
    List<HoodieWriteStat> written;
    try (IndexLogs logs =
        new IndexLogs(folder, config, timeline(), Index.all(table, data), instant)) {
      if (instant.equals(FIRST_INSTANT)) {
        logs.startGroups();
      }
      entries.emit(logs);
      written = logs.finish();
    }
    Timeline timeline = timeline();
    Event event = Event.requested(instant, Event.DELTA_COMMIT);
    Event done =
        event.completedAt(timeline.after(Collections.max(List.of(instant, timeline.newestTime()))));
    timeline.publish(
        done,
        Commits.body(
            config,
            "UPSERT_PREPPED",
            written,
            Map.of(CommitBody.SCHEMA, HoodieMetadataRecord.getClassSchema().toString())));
    timeline.start(event, new byte[0]);
    return done.completed();
  }

  /** Commits entries that belong to no data commit, and so apply after all that are there. */
  void commitApart(Entries entries) throws IOException {
    Timeline timeline = timeline();
    commit(timeline.after(timeline.newestTime()), entries);
  }

  /** Takes back a commit, finished or not, whose data commit did not complete. */
  void undo(String instant) throws IOException {
    Timeline timeline = timeline();
    List<Location> logs =
        config.storesCompletionTimes() ? logsNamedFor(instant) : logsListedIn(timeline, instant);
    // The completed state goes last, so that the commit is never seen pending.
    List<Location> states = new ArrayList<>(timeline.filesOf(instant));
    Collections.reverse(states);
    states.forEach(folder.storage()::delete);
    logs.forEach(folder.storage()::delete);
  }

  private List<Location> logsNamedFor(String instant) {
    return data.list(TableConfig.INDEXES).stream()
        .flatMap(index -> folder.storage().entries(folder.root().resolve(index)).stream())
        .map(Storage.Entry::location)
        .filter(
            file ->
                FileName.parse(file.name())
                    .filter(name -> name.instant().equals(instant))
                    .isPresent())
        .toList();
  }

  /** A file that has grown holds another writer's blocks too. Readers pass over the undone ones. */
  private List<Location> logsListedIn(Timeline timeline, String instant) throws IOException {
    List<Location> logs = new ArrayList<>();
    for (Event commit : timeline.commits()) {
      if (commit.time().equals(instant)) {
        for (CommitBody.Written log : CommitBody.parse(timeline.body(commit)).written()) {
          folder
              .storage()
              .stat(folder.root().resolve(log.path()))
              .filter(file -> file.bytes() == log.bytes())
              .ifPresent(file -> logs.add(file.location()));
        }
      }
    }
    return logs;
  }
}
