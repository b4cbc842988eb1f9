package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Schema;
import dev.tarn.storage.ParquetFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hudi.avro.model.HoodieMetadataBloomFilter;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.avro.model.HoodieRecordIndexInfo;
import org.apache.hudi.avro.model.HoodieSecondaryIndexInfo;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.bloom.BloomFilterFactory;
import org.apache.hudi.common.bloom.BloomFilterTypeCode;
import org.apache.hudi.io.util.FileIOUtils;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.metadata.SecondaryIndexKeyUtils;
import org.apache.parquet.io.LocalInputFile;

/** Keeps the record index, secondary indexes and key filters, from the keys in a write's files. */
final class KeyEntries implements Entries {
  /** The types whose values every engine turns into the same text in a secondary index. */
  private static final Set<DataType> SPELLED =
      Set.of(Primitive.STRING, Primitive.INT, Primitive.BIGINT, Primitive.DATE);

  private static final Pattern UUID_GROUP =
      Pattern.compile("([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})-(0|[1-9]\\d{0,8})");

  /** Hudi's own settings for a key filter. */
  private static final int FILTER_KEYS = 60_000;

  private static final int MAX_FILTER_KEYS = 100_000;
  private static final double FILTER_ERRORS = 1e-9;

  private record Key(String index, String text) {}

  private interface KeyVisitor {
    void accept(Key key) throws IOException;
  }

  private final HudiSnapshot base;
  private final boolean changesRows;
  private final List<Index> byRow;
  private final List<DataFile> removed;
  private final List<DataFile> added;

  KeyEntries(HudiSnapshot base, Operation operation, List<DataFile> removed, List<DataFile> added)
      throws IOException {
    this.base = base;
    this.changesRows = operation != Operation.OPTIMIZE;
    // A secondary index leads from a value to a record key, wherever the row is.
    this.byRow =
        Index.all(base.table(), base.config()).stream()
            .filter(
                index ->
                    index.name().equals(MetadataTable.RECORD_INDEX)
                        || (changesRows && index.isSecondary()))
            .toList();
    this.removed = removed;
    this.added = added;
  }

  /** Whether Tarn can keep an index right when rows come, go or change. */
  static boolean followsChanges(Index index, Schema schema) {
    return index.isSecondary()
        ? index.columns().size() == 1
            && schema
                .find(index.columns().get(0))
                .filter(column -> SPELLED.contains(column.type()))
                .isPresent()
        : !index.partitioned();
  }

  @Override
  public void emit(Sink sink) throws IOException {
    if (base.config().hasIndex(MetadataTable.BLOOM_FILTERS)) {
      for (DataFile file : added) {
        sink.add(MetadataTable.BLOOM_FILTERS, filter(file));
      }
    }
    if (byRow.isEmpty()) {
      return;
    }
    Map<String, DataFile> fresh = new LinkedHashMap<>();
    added.forEach(file -> fresh.put(base.table().groupOf(file.location()), file));
    // All deletions come first, as a key may leave one file for another.
    Map<String, List<HoodieMetadataRecord>> arrivals = new HashMap<>();
    for (DataFile file : removed) {
      DataFile successor = fresh.remove(base.table().groupOf(file.location()));
      if (!changesRows) {
        // An optimize gives a file a successor only for the very same rows.
        continue;
      }
      Set<Key> gone = new HashSet<>();
      visit(file, gone::add);
      if (successor != null) {
        HoodieRecordIndexInfo place = place(successor);
        visit(
            successor,
            key -> {
              if (!gone.remove(key)) {
                arrivals
                    .computeIfAbsent(key.index(), index -> new ArrayList<>())
                    .add(entry(key, place));
              }
            });
      }
      for (Key key : gone) {
        sink.add(key.index(), Entries.gone(key.text()));
      }
    }
    Entries.of(arrivals).emit(sink);
    for (DataFile file : fresh.values()) {
      HoodieRecordIndexInfo place = place(file);
      visit(file, key -> sink.add(key.index(), entry(key, place)));
    }
  }

  private void visit(DataFile file, KeyVisitor visitor) throws IOException {
    List<String> columns = new ArrayList<>(List.of(AvroSchemas.RECORD_KEY));
    byRow.stream().filter(Index::isSecondary).forEach(index -> columns.add(index.columns().get(0)));
    read(
        file,
        columns,
        row -> {
          String key = row.getString(AvroSchemas.RECORD_KEY, 0);
          for (Index index : byRow) {
            visitor.accept(
                new Key(
                    index.name(),
                    index.isSecondary()
                        ? SecondaryIndexKeyUtils.constructSecondaryIndexKey(
                            ParquetColumns.text(row, index.columns().get(0)), key)
                        : key));
          }
        });
  }

  private void read(DataFile file, List<String> columns, ParquetColumns.Visitor visitor)
      throws IOException {
    if (file.pending().isEmpty()) {
      try (ParquetColumns rows =
          new ParquetColumns(
              ParquetFiles.input(base.table().storage(), file.location(), file.bytes()))) {
        rows.forEach(columns, visitor);
      }
      return;
    }
    Path scratch = Files.createTempDirectory("tarn-hudi-");
    try {
      Path merged = scratch.resolve("merged.parquet");
      base.merge(file, merged);
      try (ParquetColumns rows = new ParquetColumns(new LocalInputFile(merged))) {
        rows.forEach(columns, visitor);
      }
    } finally {
      FileIOUtils.deleteDirectory(scratch.toFile());
    }
  }

  private static HoodieMetadataRecord entry(Key key, HoodieRecordIndexInfo place) {
    return key.index().equals(MetadataTable.RECORD_INDEX)
        ? new HoodieMetadataRecord(
            key.text(),
            MetadataPartitionType.RECORD_INDEX.getRecordType(),
            null,
            null,
            null,
            place,
            null)
        : new HoodieMetadataRecord(
            key.text(),
            MetadataPartitionType.SECONDARY_INDEX.getRecordType(),
            null,
            null,
            null,
            null,
            new HoodieSecondaryIndexInfo(false));
  }

  private HoodieRecordIndexInfo place(DataFile file) {
    FileName name = FileName.of(file.location());
    String partition = base.table().partitionOf(file.location());
    // Hudi converts it in the process's zone, whatever the table's.
    long millis =
        Timeline.dateTime(name.instant()).atZone(ZoneId.systemDefault()).toInstant().toEpochMilli();
    Matcher group = UUID_GROUP.matcher(name.group());
    if (!group.matches()) {
      return new HoodieRecordIndexInfo(partition, -1L, -1L, -1, name.group(), millis, 1, null);
    }
    UUID id = UUID.fromString(group.group(1));
    return new HoodieRecordIndexInfo(
        partition,
        id.getMostSignificantBits(),
        id.getLeastSignificantBits(),
        Integer.parseInt(group.group(2)),
        "",
        millis,
        0,
        null);
  }

  private HoodieMetadataRecord filter(DataFile file) throws IOException {
    String type = BloomFilterTypeCode.DYNAMIC_V0.name();
    BloomFilter filter =
        BloomFilterFactory.createBloomFilter(
            (int) Math.min(file.rows() + 1, FILTER_KEYS), FILTER_ERRORS, MAX_FILTER_KEYS, type);
    read(
        file,
        List.of(AvroSchemas.RECORD_KEY),
        row -> filter.add(row.getString(AvroSchemas.RECORD_KEY, 0)));
    return new HoodieMetadataRecord(
        StatsRecords.fileId(base.table().partitionOf(file.location()), file.location().name()),
        MetadataPartitionType.BLOOM_FILTERS.getRecordType(),
        null,
        new HoodieMetadataBloomFilter(
            type,
            FileName.of(file.location()).instant(),
            ByteBuffer.wrap(filter.serializeToString().getBytes(UTF_8)),
            false),
        null,
        null,
        null);
  }
}
