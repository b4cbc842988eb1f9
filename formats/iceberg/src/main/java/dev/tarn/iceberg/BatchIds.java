package dev.tarn.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.format.TarnProperties;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/**
 * Batch ids live in snapshot summaries. When Tarn expires a snapshot, a hash of its id moves to a
 * table property.
 */
final class BatchIds {
  static final String SUMMARY = TarnProperties.PREFIX + "batch-id";
  static final String CARRIED = TarnProperties.PREFIX + "expired-batches";
  static final int MAX_CARRIED = 1_000;

  private BatchIds() {}

  static boolean contains(TableMetadata metadata, String batchId, long untilMillis) {
    return metadata.snapshots().stream()
            .filter(snapshot -> snapshot.timestampMillis() <= untilMillis)
            .flatMap(BatchIds::of)
            .anyMatch(batchId::equals)
        || carried(metadata).anyMatch(hash -> hash.equals(hash(batchId)));
  }

  /** The property that keeps the newest ids when snapshots expire; empty when they carry none. */
  static Map<String, String> carry(
      TableMetadata metadata, List<org.apache.iceberg.Snapshot> expired) {
    List<String> fresh = expired.stream().flatMap(BatchIds::of).map(BatchIds::hash).toList();
    if (fresh.isEmpty()) {
      return Map.of();
    }
    List<String> all = Stream.concat(carried(metadata), fresh.stream()).toList();
    return Map.of(
        CARRIED, String.join(",", all.subList(Math.max(0, all.size() - MAX_CARRIED), all.size())));
  }

  private static Stream<String> of(org.apache.iceberg.Snapshot snapshot) {
    return Stream.ofNullable(snapshot.summary() == null ? null : snapshot.summary().get(SUMMARY));
  }

  private static Stream<String> carried(TableMetadata metadata) {
    return Stream.ofNullable(metadata.properties().get(CARRIED))
        .flatMap(hashes -> Stream.of(hashes.split(",")));
  }

  private static String hash(String batchId) {
    return UUID.nameUUIDFromBytes(batchId.getBytes(UTF_8)).toString();
  }
}
