package dev.tarn.delta;

import dev.tarn.core.Location;
import dev.tarn.delta.Action.Kind;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.layout.TableDefinition;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.internal.util.VectorUtils;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads the files of one version. */
final class LiveFiles {
  private final DeltaLog log;
  private final TableState state;
  private final boolean opensFiles;
  private final Set<Location> uncounted = ConcurrentHashMap.newKeySet();
  private final StatsReader stats;
  private final PartitionValues partitions;
  private final Map<Map<String, @Nullable String>, Partition> parsed = new ConcurrentHashMap<>();

  /** Without {@code opensFiles}, a file that the log does not count gets no rows. */
  LiveFiles(DeltaLog log, TableState state, TableDefinition definition, boolean opensFiles) {
    this.opensFiles = opensFiles;
    this.log = log;
    this.state = state;
    this.stats = new StatsReader(definition, state.hasWidenedTypes());
    this.partitions = new PartitionValues(definition);
  }

  /** Oldest first. */
  List<LiveFile> read(LogSegment segment) throws IOException {
    Collection<Action> all = log.replay(segment, List.of(Kind.ADD, Kind.REMOVE));
    all.removeIf(action -> action.kind() != Kind.ADD);
    List<LiveFile> files =
        new ArrayList<>(log.readEach(StructStats.complete(log, segment, state, all), this::file));
    // Other writers' checkpoints are in no order.
    files.sort(Comparator.comparingLong(LiveFile::modified));
    return files;
  }

  private LiveFile file(Action action) throws IOException {
    AddFile add = new AddFile(action.row());
    FileKey key = FileKey.of(log.table(), action);
    Location location = key.location(log.table());
    Optional<String> json = add.getStatsJson();
    OptionalLong count = StatsReader.rows(json);
    long rows = count.isPresent() ? count.getAsLong() : count(location, key);
    DataFile.Pending pending =
        key.vector()
            .map(
                vector ->
                    new DataFile.Pending(List.of(vector.getUniqueId()), vector.getCardinality()))
            .orElse(DataFile.Pending.NONE);
    Partition partition =
        parsed.computeIfAbsent(
            VectorUtils.toJavaMap(add.getPartitionValues()),
            values -> partitions.parse(values, ZoneOffset.UTC));
    return new LiveFile(
        key,
        action,
        add.getModificationTime(),
        new DataFile(
            location,
            rows,
            add.getSize(),
            partition,
            new LazyStats(() -> stats.read(StatsReader.parse(json), rows, pending)),
            pending));
  }

  private long count(Location file, FileKey key) throws IOException {
    if (opensFiles) {
      return Footers.rows(log.storage(), file);
    }
    uncounted.add(file);
    // So that no live rows are counted, and not fewer.
    return key.vector().map(vector -> vector.getCardinality()).orElse(0L);
  }

  int uncounted() {
    return uncounted.size();
  }
}
