package dev.tarn.hudi;

import dev.tarn.core.Location;
import dev.tarn.core.TimelineEntry.State;
import dev.tarn.format.CommitOutcome;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.avro.model.HoodieActionInstant;
import org.apache.hudi.avro.model.HoodieCleanFileInfo;
import org.apache.hudi.avro.model.HoodieCleanMetadata;
import org.apache.hudi.avro.model.HoodieCleanPartitionMetadata;
import org.apache.hudi.avro.model.HoodieCleanerPlan;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.common.table.timeline.TimelineMetadataUtils;

/** Hudi's clean action: a plan on the timeline, the deletions, and a record of them. */
final class Cleaning {
  /** The completion time of the oldest version that a clean of Tarn's kept. */
  private static final String KEPT_SINCE = "tarn.kept-since";

  private static final String POLICY = "KEEP_LATEST_COMMITS";
  private static final int VERSION = 2;

  private Cleaning() {}

  /**
   * The plan to delete files.
   *
   * @param retained replacements requested before this may be archived from now on
   */
  static byte[] plan(
      TableFolder table, List<StoredFile> files, Event oldestKept, Event retained, Event newest)
      throws IOException {
    Map<String, List<HoodieCleanFileInfo>> paths = new HashMap<>();
    for (StoredFile file : files) {
      paths
          .computeIfAbsent(file.partition(), partition -> new ArrayList<>())
          .add(new HoodieCleanFileInfo(file.in(table).address(), false));
    }
    return CommitBody.bytes(
        new HoodieCleanerPlan(
            new HoodieActionInstant(retained.time(), retained.action(), retained.state().name()),
            newest.time(),
            POLICY,
            Map.of(),
            VERSION,
            paths,
            List.of(),
            Map.of(KEPT_SINCE, oldestKept.completed())));
  }

  /** Carries out a pending clean from its plan. */
  static CommitOutcome finish(WriteLock lock, Claim claim, Event clean) throws IOException {
    TableFolder table = lock.table();
    byte[] request = lock.timeline().body(clean.in(State.REQUESTED));
    if (clean.state() == State.REQUESTED) {
      lock.timeline().publish(clean.in(State.INFLIGHT), request);
    }
    HoodieCleanerPlan plan =
        TimelineMetadataUtils.deserializeAvroMetadata(
            new ByteArrayInputStream(request), HoodieCleanerPlan.class);
    List<StoredFile> files = new ArrayList<>();
    Map<String, HoodieCleanPartitionMetadata> deleted = new HashMap<>();
    plan.getFilePathsToBeDeletedPerPartition()
        .forEach(
            (partition, paths) -> {
              // Only the name is taken from the plan, in case the table has moved since.
              List<FileName> names =
                  paths.stream()
                      .map(path -> FileName.of(Location.parse(path.getFilePath())))
                      .toList();
              names.forEach(name -> files.add(new StoredFile(partition, name, 0)));
              List<String> texts = names.stream().map(FileName::text).toList();
              deleted.put(
                  partition,
                  new HoodieCleanPartitionMetadata(
                      partition, POLICY, texts, texts, List.of(), false));
            });
    files.forEach(file -> table.storage().delete(file.in(table)));
    byte[] body =
        CommitBody.bytes(
            new HoodieCleanMetadata(
                clean.time(),
                0L,
                files.size(),
                plan.getEarliestInstantToRetain().getTimestamp(),
                plan.getLastCompletedCommitTimestamp(),
                deleted,
                VERSION,
                Map.of(),
                plan.getExtraMetadata()));
    return lock.complete(claim, clean, Entries.of(entries(lock, files)), body);
  }

  private static Map<String, List<HoodieMetadataRecord>> entries(
      WriteLock lock, List<StoredFile> files) throws IOException {
    Timeline timeline = lock.timeline();
    HudiSnapshot current =
        new HudiSnapshot(lock.table(), lock.config(), new Cut(timeline, timeline.newestCommit()));
    List<String> columns =
        StatsIndex.read(lock.table(), lock.config())
            .plus(StatsIndex.of(current.definition()).columns())
            .columns();
    return Map.of(
        MetadataTable.FILES,
        MetadataTable.fileRecords(files, true),
        MetadataTable.BLOOM_FILTERS,
        files.stream()
            .filter(file -> !file.name().isLog())
            .map(file -> Entries.gone(StatsRecords.fileId(file.partition(), file.name().text())))
            .toList(),
        MetadataTable.COLUMN_STATS,
        files.stream().flatMap(file -> StatsRecords.forget(file, columns).stream()).toList());
  }

  /** The commits whose versions still have all their files, in the order of completion. */
  static List<Event> intactCommits(Timeline timeline) throws IOException {
    List<Event> commits = timeline.commits();
    int oldest = 0;
    List<Event> events = timeline.events();
    for (int i = events.size() - 1; i >= 0; i--) {
      Event clean = events.get(i);
      // A clean removes nothing from the versions that came after it.
      if (clean.action().equals(Event.CLEAN)
          && oldest < commits.size()
          && clean.completed().compareTo(commits.get(oldest).completed()) > 0) {
        oldest = Math.max(oldest, oldestKept(timeline, commits, clean));
      }
    }
    return commits.subList(oldest, commits.size());
  }

  private static int oldestKept(Timeline timeline, List<Event> commits, Event clean)
      throws IOException {
    byte[] body = timeline.body(clean.isCompleted() ? clean : clean.in(State.REQUESTED));
    String since = "";
    String retained = "";
    if (body.length > 0) {
      GenericRecord record = CommitBody.record(body);
      since = CommitBody.parse(body).extra().getOrDefault(KEPT_SINCE, "");
      retained = Objects.toString(CommitBody.field(record, "earliestCommitToRetain"), "");
    }
    int lastDamaged = -1;
    for (int i = 0; i < commits.size() - 1; i++) {
      Event commit = commits.get(i);
      boolean damaged;
      if (!since.isEmpty()) {
        damaged = commit.completed().compareTo(since) < 0;
      } else if (!retained.isEmpty()) {
        damaged = commit.time().compareTo(retained) < 0;
      } else {
        // A policy that counts files promises only the version that was current.
        damaged = commits.get(i + 1).completed().compareTo(clean.time()) < 0;
      }
      lastDamaged = damaged ? i : lastDamaged;
    }
    return lastDamaged + 1;
  }
}
