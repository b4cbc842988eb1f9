package dev.tarn.hudi;

import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.client.timeline.versioning.v2.TimelineArchiverV2;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.model.HoodieAvroPayload;
import org.apache.hudi.common.model.HoodieTimelineTimeZone;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieActiveTimeline;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.hudi.common.table.timeline.versioning.v2.ActiveTimelineV2;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieTableMetadataWriter;
import org.apache.hudi.metadata.JavaHoodieBackedTableMetadataWriter;
import org.apache.hudi.table.HoodieJavaCopyOnWriteTable;
import org.apache.hudi.table.HoodieTable;

/**
 * Has the library compact the metadata table and archive the timeline, so that neither grows with
 * the number of commits. No data file is touched. The archiver stops at the first replacement whose
 * old files have not been cleaned, as they would otherwise count again.
 */
final class Upkeep {
  static final int EVERY = 16;

  private Upkeep() {}

  static void runIfDue(WriteLock lock) {
    try {
      if (suits(lock.config())
          && isDue(lock)
          && !lock.anotherEngineIsWriting()
          && !othersWroteLately(lock)
          && clockAgrees(lock)) {
        Services.run(lock.table(), lock.config(), compactions(lock.timeline()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (Exception e) {
      // The commit has landed, and the next one tries again.
    }
  }

  /**
   * The Java client drops indexes that it was not told of, so such tables are left to their engine.
   */
  private static boolean suits(TableConfig config) {
    return config.storesCompletionTimes()
        && Set.of(MetadataTable.FILES, MetadataTable.COLUMN_STATS, MetadataTable.PARTITION_STATS)
            .containsAll(config.list(TableConfig.INDEXES));
  }

  private static boolean isDue(WriteLock lock) {
    if (lock.metadata().isEmpty()) {
      return lock.timeline().commits().size() % EVERY == 0;
    }
    List<Event> commits = lock.metadata().get().timeline().commits();
    return commits.size() >= EVERY
        && commits.subList(commits.size() - EVERY, commits.size()).stream()
            .allMatch(commit -> commit.action().equals(Event.DELTA_COMMIT));
  }

  /**
   * Such a writer does this itself, and without a shared lock the two would get in each other's
   * way.
   */
  private static boolean othersWroteLately(WriteLock lock) throws IOException {
    List<Event> commits = lock.timeline().commits();
    for (Event commit : commits.subList(Math.max(0, commits.size() - EVERY), commits.size())) {
      if (CommitBody.parse(lock.timeline().body(commit)).isAnotherEngines()) {
        return true;
      }
    }
    return false;
  }

  /** The optimizes that kept every file group. They leave nothing that could count again. */
  private static Set<String> compactions(Timeline timeline) throws IOException {
    Set<String> instants = new HashSet<>();
    for (Event commit : timeline.commits()) {
      if (commit.action().equals(Event.REPLACE_COMMIT)
          && CommitBody.parse(timeline.body(commit)).replaced().values().stream()
              .allMatch(List::isEmpty)) {
        instants.add(commit.time());
      }
    }
    return instants;
  }

  /** The library has one time zone for the whole process, and does not check its times' order. */
  private static boolean clockAgrees(WriteLock lock) throws InterruptedException {
    if (lock.config().zone().getRules().getOffset(Instant.now()).getTotalSeconds() != 0) {
      return false;
    }
    // Quick commits run a few milliseconds ahead of the clock.
    Thread.sleep(5);
    return lock.timeline().now().compareTo(lock.timeline().newestTime()) > 0;
  }

  /** Apart, so that the write client is loaded only when it is used. */
  private static final class Services {
    @SuppressWarnings("unchecked") // The library's table class overrides with raw types.
    static void run(TableFolder table, TableConfig config, Set<String> compactions)
        throws Exception {
      HoodieInstantTimeGenerator.setCommitTimeZone(HoodieTimelineTimeZone.UTC);
      HoodieWriteConfig settings = settings(table, config);
      HoodieJavaEngineContext context = new HoodieJavaEngineContext(table.libraryStorage());
      if (config.hasIndex(MetadataTable.FILES)) {
        try (HoodieTableMetadataWriter<?, ?> writer =
            JavaHoodieBackedTableMetadataWriter.create(
                context.getStorageConf(), settings, context, Option.empty())) {
          writer.performTableServices(Option.empty());
        }
      }
      if (!config.is("hoodie.archive.automatic", "false")) {
        HoodieTableMetaClient client = table.metaClient();
        HoodieActiveTimeline obstacles = new ActiveTimelineV2(client);
        obstacles.setInstants(
            obstacles
                .getInstantsAsStream()
                .filter(instant -> !compactions.contains(instant.requestedTime()))
                .collect(toList()));
        // The archiver asks this timeline where to stop, and the client's what to archive.
        HoodieTable<HoodieAvroPayload, ?, ?, ?> view =
            new HoodieJavaCopyOnWriteTable<HoodieAvroPayload>(settings, context, client) {
              @Override
              public HoodieActiveTimeline getActiveTimeline() {
                return obstacles;
              }
            };
        new TimelineArchiverV2<>(settings, view).archiveIfRequired(context, false);
      }
    }

    private static HoodieWriteConfig settings(TableFolder table, TableConfig config) {
      Properties settings = new Properties();
      config
          .values()
          .forEach(
              (key, value) -> {
                if (key.startsWith("hoodie.keep.")) {
                  settings.put(key, value);
                }
              });
      settings.put(
          "hoodie.metadata.enable", Boolean.toString(config.hasIndex(MetadataTable.FILES)));
      settings.put("hoodie.metadata.compact.max.delta.commits", "1");
      settings.put("hoodie.metadata.streaming.write.enabled", "false");
      settings.put("hoodie.embed.timeline.server", "false");
      settings.put("hoodie.write.markers.type", "DIRECT");
      settings.put("hoodie.index.type", "SIMPLE");
      settings.put("hoodie.write.auto.upgrade", "false");
      return HoodieWriteConfig.newBuilder()
          .withEngineType(EngineType.JAVA)
          .withPath(table.address())
          .forTable(config.get(TableConfig.NAME))
          .withWriteTableVersion(config.version())
          .withProperties(settings)
          .build();
    }
  }
}
