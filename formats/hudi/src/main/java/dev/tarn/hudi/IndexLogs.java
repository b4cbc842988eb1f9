package dev.tarn.hudi;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.tarn.schema.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.avro.generic.GenericData;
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
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;
import org.jspecify.annotations.Nullable;

/** Writes one commit's entries to the metadata table: a new log file for each file group. */
final class IndexLogs implements Entries.Sink, AutoCloseable {
  /** Entries are written out, as one block a group, when they take about so many bytes. */
  static final long BUFFER_BYTES = 16L << 20;

  static final int ENTRY_BYTES = 300;

  private final TableFolder folder;
  private final TableConfig config;
  private final Timeline timeline;
  private final String instant;
  private final Map<String, Index> indexes;
  private final HoodieStorage storage;
  private final Map<String, Map<String, List<FileName>>> listings = new HashMap<>();
  private final Map<String, List<Log>> logs = new HashMap<>();
  private final List<HoodieWriteStat> written = new ArrayList<>();
  private long buffered;

  IndexLogs(
      TableFolder folder,
      TableConfig config,
      Timeline timeline,
      List<Index> indexes,
      String instant) {
    this.folder = folder;
    this.config = config;
    this.timeline = timeline;
    this.instant = instant;
    this.indexes = indexes.stream().collect(toMap(Index::name, index -> index));
    this.storage = new HoodieHadoopStorage(folder.address(), folder.libraryStorage());
  }

  /** Gives each index of a new table its one file group, with or without entries. */
  void startGroups() throws IOException {
    for (String index : indexes.keySet()) {
      Log log =
          new Log(
              index,
              MetadataPartitionType.fromPartitionPath(index).getFileIdPrefix() + "0000-0",
              List.of());
      log.open();
      logs.put(index + "/", List.of(log));
    }
  }

  /** Entries for an index that the table lacks are dropped. */
  @Override
  public void add(String name, HoodieMetadataRecord entry) throws IOException {
    Index index = indexes.get(name);
    if (index == null) {
      return;
    }
    String prefix = index.groupPrefix(entry);
    List<Log> groups = logs.computeIfAbsent(name + "/" + prefix, key -> groups(name, prefix));
    if (groups.isEmpty()) {
      throw new IOException("the metadata index " + name + " lacks its files");
    }
    groups.get(index.groupOf(entry.getKey(), groups.size())).entries.put(entry.getKey(), entry);
    buffered +=
        ENTRY_BYTES
            + (entry.getBloomFilterMetadata() == null
                ? 0
                : entry.getBloomFilterMetadata().getBloomFilter().remaining());
    if (buffered > BUFFER_BYTES) {
      for (Log log : all()) {
        log.flush();
      }
      buffered = 0;
    }
  }

  private List<Log> groups(String index, String prefix) {
    return listings
        .computeIfAbsent(
            index,
            name ->
                folder.storage().list(folder.root().resolve(name)).stream()
                    .flatMap(file -> FileName.parse(file).stream())
                    .collect(groupingBy(FileName::group, TreeMap::new, Collectors.toList())))
        .entrySet()
        .stream()
        .filter(
            group ->
                prefix.isEmpty() || group.getKey().matches(Pattern.quote(prefix) + "\\d{4}-\\d+"))
        .map(group -> new Log(index, group.getKey(), group.getValue()))
        .toList();
  }

  private List<Log> all() {
    return logs.values().stream().flatMap(List::stream).toList();
  }

  /** Writes what is left, and describes the files. */
  List<HoodieWriteStat> finish() throws IOException {
    for (Log log : all()) {
      log.finish();
    }
    return written;
  }

  @Override
  public void close() throws IOException {
    try (storage) {
      for (Log log : all()) {
        log.close();
      }
    }
  }

  private final class Log {
    private final String index;
    private final String group;
    private final List<FileName> files;
    private final Map<String, HoodieMetadataRecord> entries = new HashMap<>();
    private HoodieLogFormat.@Nullable Writer writer;
    private long count;
    private long bytes;

    Log(String index, String group, List<FileName> files) {
      this.index = index;
      this.group = group;
      this.files = files;
    }

    /** From version 8 a log file is named for its commit, and before that for its slice. */
    HoodieLogFormat.Writer open() throws IOException {
      if (writer == null) {
        String time = config.storesCompletionTimes() ? instant : newestSlice();
        int last =
            files.stream()
                .filter(file -> file.isLog() && file.instant().equals(time))
                .mapToInt(FileName::logVersion)
                .max()
                .orElse(0);
        writer =
            HoodieLogFormat.newWriterBuilder()
                .onParentPath(parent())
                .withStorage(storage)
                .withFileId(group)
                .withInstantTime(time)
                .withLogVersion(last + 1)
                .withLogWriteToken(FileName.TOKEN)
                .withFileSize(0L)
                .withSizeThreshold(Long.MAX_VALUE)
                .withFileExtension(HoodieLogFile.DELTA_EXTENSION)
                .build();
      }
      return writer;
    }

    /** A compaction starts a slice once it is planned, and one that was undone leaves none. */
    private String newestSlice() throws IOException {
      Cut cut = new Cut(timeline, timeline.newestCommit());
      List<String> starts = new ArrayList<>();
      files.stream()
          .filter(file -> file.isLog() || cut.includes(file.instant()))
          .forEach(file -> starts.add(file.instant()));
      for (Event event : timeline.pending()) {
        if (event.action().equals(Event.COMPACTION) && timeline.plan(event).contains(group)) {
          starts.add(event.time());
        }
      }
      return Collections.max(starts);
    }

    private StoragePath parent() {
      return new StoragePath(folder.address(), index);
    }

    void flush() throws IOException {
      if (entries.isEmpty() && (writer == null || bytes > 0)) {
        return;
      }
      try {
        bytes += open().appendBlocks(blocks()).size();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException(e);
      }
      count += entries.size();
      entries.clear();
    }

    @SuppressWarnings("rawtypes")
    private List<HoodieLogBlock> blocks() {
      Map<HeaderMetadataType, String> header =
          Map.of(HeaderMetadataType.INSTANT_TIME, instant, HeaderMetadataType.SCHEMA, Stored.TEXT);
      List<HoodieRecord> kept = new ArrayList<>();
      List<Pair<DeleteRecord, Long>> gone = new ArrayList<>();
      // An HFile is ordered by the bytes of its keys.
      for (HoodieMetadataRecord record :
          entries.values().stream()
              .sorted(Comparator.comparing(record -> new Value.Text(record.getKey())))
              .toList()) {
        HoodieKey key = new HoodieKey(record.getKey(), index);
        if (record.getType() == MetadataTable.GONE) {
          gone.add(Pair.of(DeleteRecord.create(key), -1L));
        } else {
          kept.add(new HoodieAvroIndexedRecord(key, Stored.withMetaColumns(record)));
        }
      }
      List<HoodieLogBlock> blocks = new ArrayList<>();
      if (!kept.isEmpty()) {
        blocks.add(new HoodieHFileDataBlock(kept, new HashMap<>(header), "GZ", parent()));
      }
      if (!gone.isEmpty() || kept.isEmpty()) {
        blocks.add(new HoodieDeleteBlock(gone, new HashMap<>(header)));
      }
      return blocks;
    }

    void finish() throws IOException {
      flush();
      if (writer != null) {
        FileName name = FileName.parse(writer.getLogFile().getFileName()).orElseThrow();
        close();
        HoodieWriteStat stat =
            Commits.stat(
                new StoredFile(index, name, bytes),
                count,
                config.storesCompletionTimes() ? Commits.NO_COMMIT : name.instant());
        stat.setLogFiles(List.of(name.text()));
        stat.setLogVersion(name.logVersion());
        stat.setLogOffset(0L);
        stat.setBaseFile("");
        written.add(stat);
      }
    }

    void close() throws IOException {
      HoodieLogFormat.Writer open = writer;
      writer = null;
      if (open != null) {
        open.close();
      }
    }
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
