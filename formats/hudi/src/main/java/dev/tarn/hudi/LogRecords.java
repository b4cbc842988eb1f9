package dev.tarn.hudi;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.read.BaseFileUpdateCallback;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.HoodieReadStats;
import org.apache.hudi.common.table.read.InputSplit;
import org.apache.hudi.common.table.read.ReaderParameters;
import org.apache.hudi.common.table.read.buffer.FileGroupRecordBufferLoader;
import org.apache.hudi.common.table.read.buffer.HoodieFileGroupRecordBuffer;
import org.apache.hudi.common.table.read.buffer.KeyBasedFileGroupRecordBuffer;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The newest log record of each key of a slice, as the library's reader gathers them. Matching them
 * with the base file takes only its key and ordering column.
 */
final class LogRecords implements FileGroupRecordBufferLoader<IndexedRecord> {
  private Map<Serializable, BufferedRecord<IndexedRecord>> byKey = Map.of();
  private List<String> ordering = List.of();
  private boolean replacesWholeRows;
  private boolean keyed = true;
  private final Map<String, Integer> copies = new HashMap<>();

  /** The rows of the base file that the logs change; empty unless every block says so. */
  interface Positions {
    Optional<BitSet> read() throws IOException;
  }

  /** A row of the base file for whose key there is a record, and whether that replaces it. */
  private record Match(String key, int position, boolean first, Optional<Boolean> wins) {}

  @Override
  public Pair<HoodieFileGroupRecordBuffer<IndexedRecord>, List<String>> getRecordBuffer(
      HoodieReaderContext<IndexedRecord> context,
      HoodieStorage storage,
      InputSplit split,
      List<String> orderingColumns,
      HoodieTableMetaClient client,
      TypedProperties settings,
      ReaderParameters parameters,
      HoodieReadStats stats,
      Option<BaseFileUpdateCallback<IndexedRecord>> callback) {
    Pair<HoodieFileGroupRecordBuffer<IndexedRecord>, List<String>> loaded =
        FileGroupRecordBufferLoader.<IndexedRecord>createDefault()
            .getRecordBuffer(
                context,
                storage,
                split,
                orderingColumns,
                client,
                settings,
                parameters,
                stats,
                callback);
    byKey = loaded.getLeft().getLogRecords();
    ordering =
        context.getMergeMode() == RecordMergeMode.EVENT_TIME_ORDERING ? orderingColumns : List.of();
    replacesWholeRows =
        context.getMergeMode() != RecordMergeMode.CUSTOM
            && loaded.getLeft() instanceof KeyBasedFileGroupRecordBuffer<IndexedRecord> buffer
            && !buffer.isPartialMergingEnabled();
    return loaded;
  }

  /**
   * Drops the records that lose to a row of the base file, and returns the positions of the rows
   * that lose. Empty if only the library can tell.
   */
  Optional<BitSet> settleWith(ParquetColumns base, Positions logged) throws IOException {
    List<Match> matches = matches(base);
    // A record meets only the first row with its key, unless the logs name positions, as in Spark.
    Optional<BitSet> named =
        matches.stream().allMatch(Match::first) ? Optional.empty() : logged.read();
    matches.removeIf(match -> !named.map(set -> set.get(match.position)).orElse(match.first));
    if (!replacesWholeRows || !keyed || matches.stream().anyMatch(match -> match.wins.isEmpty())) {
      if (named.isPresent() && !matches.stream().allMatch(Match::first)) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            "log files change a key that their base file repeats, in a way that Tarn cannot follow. Have Spark compact the table.");
      }
      return Optional.empty();
    }
    BitSet superseded = new BitSet();
    Map<String, Integer> won = new HashMap<>();
    for (Match match : matches) {
      boolean wins = match.wins.orElseThrow();
      superseded.set(match.position, wins);
      won.merge(match.key, wins ? 1 : 0, Integer::sum);
    }
    won.forEach(
        (key, count) -> {
          if (count == 0) {
            byKey.remove(key);
          } else if (count > 1) {
            copies.put(key, count);
          }
        });
    return Optional.of(superseded);
  }

  /** How many rows a settled record stands for. */
  int copiesOf(IndexedRecord record) {
    return copies.isEmpty()
        ? 1
        : copies.getOrDefault(
            String.valueOf(record.get(record.getSchema().getField(AvroSchemas.RECORD_KEY).pos())),
            1);
  }

  private List<Match> matches(ParquetColumns base) throws IOException {
    List<String> columns = new ArrayList<>(List.of(AvroSchemas.RECORD_KEY));
    if (ordering.size() == 1 && !ordering.equals(columns)) {
      columns.addAll(ordering);
    }
    List<Match> matches = new ArrayList<>();
    Set<String> met = new HashSet<>();
    int position = 0;
    for (Map<String, ColumnReader> group = base.nextGroup(columns);
        group != null;
        group = base.nextGroup(columns)) {
      ColumnReader keys = group.get(AvroSchemas.RECORD_KEY);
      ColumnReader times = columns.size() > 1 ? group.get(columns.get(1)) : null;
      for (long left = base.groupRows(); left > 0; left--, position++) {
        if (keys == null || !hasValue(keys)) {
          keyed = false;
          return matches;
        }
        String key = keys.getBinary().toStringUsingUTF8();
        keys.consume();
        BufferedRecord<IndexedRecord> record = byKey.get(key);
        if (record != null) {
          Optional<Boolean> wins =
              ordering.isEmpty() || record.isCommitTimeOrderingDelete()
                  ? Optional.of(true)
                  : isAsNew(record, times);
          matches.add(new Match(key, position, met.add(key), wins));
        }
        pass(times);
      }
    }
    return matches;
  }

  private static boolean hasValue(ColumnReader column) {
    return column.getCurrentDefinitionLevel() == column.getDescriptor().getMaxDefinitionLevel();
  }

  private static void pass(@Nullable ColumnReader column) {
    if (column != null) {
      if (hasValue(column)) {
        column.skip();
      }
      column.consume();
    }
  }

  /** Empty unless the two ordering values are plainly of one kind. */
  private static Optional<Boolean> isAsNew(
      BufferedRecord<IndexedRecord> record, @Nullable ColumnReader stored) {
    if (stored == null
        || !hasValue(stored)
        || stored.getDescriptor().getPrimitiveType().getLogicalTypeAnnotation()
            instanceof DecimalLogicalTypeAnnotation) {
      return Optional.empty();
    }
    PrimitiveTypeName type = stored.getDescriptor().getPrimitiveType().getPrimitiveTypeName();
    Object logged = record.getOrderingValue();
    if (logged instanceof Long number && type == PrimitiveTypeName.INT64) {
      return Optional.of(number >= stored.getLong());
    } else if (logged instanceof Integer number && type == PrimitiveTypeName.INT32) {
      return Optional.of(number >= stored.getInteger());
    } else if (logged instanceof Double number && type == PrimitiveTypeName.DOUBLE) {
      return Optional.of(number.compareTo(stored.getDouble()) >= 0);
    } else if (logged instanceof Utf8 text && type == PrimitiveTypeName.BINARY) {
      return Optional.of(text.compareTo(new Utf8(stored.getBinary().getBytes())) >= 0);
    }
    return Optional.empty();
  }
}
