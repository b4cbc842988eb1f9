package dev.tarn.hudi;

import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.format.Overview;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table's properties and timeline, from one read and one listing. */
final class HudiOverview implements Overview {
  private final TableConfig config;
  private final Timeline timeline;

  HudiOverview(TableFolder table) throws IOException {
    this.config = TableConfig.read(table);
    this.timeline = Timeline.glance(table, config);
  }

  @Override
  public Optional<String> name() {
    return Optional.of(config.get(TableConfig.NAME));
  }

  @Override
  public Map<String, String> properties() {
    return config.values();
  }

  @Override
  public Optional<Version> latestCommit() {
    return timeline.newestCommit().map(commit -> new Version(commit.time()));
  }

  @Override
  public List<TimelineEntry> timeline() {
    return timeline.entries();
  }

  @Override
  public List<TimelineEntry> timelineWithArchive() {
    return timeline.entriesWithArchive();
  }
}
