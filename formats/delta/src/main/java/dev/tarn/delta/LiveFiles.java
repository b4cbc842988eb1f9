package dev.tarn.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.core.Location;
import dev.tarn.delta.Action.Kind;
import dev.tarn.format.DataFile;
import dev.tarn.layout.TableDefinition;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.internal.util.VectorUtils;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;

/** Reads the files of one version. */
final class LiveFiles {
  private final DeltaLog log;
  private final StatsReader stats;
  private final PartitionValues partitions;

  LiveFiles(DeltaLog log, TableState state, TableDefinition definition) {
    this.log = log;
    this.stats =
        new StatsReader(definition, state.schemaJson().findValue("delta.typeChanges") != null);
    this.partitions = new PartitionValues(definition);
  }

  /** Oldest first. */
  List<LiveFile> read(LogSegment segment) throws IOException {
    List<Action> adds = new ArrayList<>(log.replay(segment, List.of(Kind.ADD, Kind.REMOVE)));
    adds.removeIf(action -> action.kind() != Kind.ADD);
    // Other writers' checkpoints are in no order.
    adds.sort(Comparator.comparingLong(add -> new AddFile(add.row()).getModificationTime()));
    List<LiveFile> files = new ArrayList<>();
    for (Action add : adds) {
      files.add(file(add));
    }
    return files;
  }

  private LiveFile file(Action action) throws IOException {
    AddFile add = new AddFile(action.row());
    FileKey key = FileKey.of(log.table(), action);
    Location location = key.location();
    JsonNode json = StatsReader.parse(add.getStatsJson());
    JsonNode count = json.path("numRecords");
    long rows = count.isIntegralNumber() ? count.asLong() : Footer.rows(location);
    DataFile.Pending pending =
        key.vector()
            .map(
                vector ->
                    new DataFile.Pending(List.of(vector.getUniqueId()), vector.getCardinality()))
            .orElse(DataFile.Pending.NONE);
    return new LiveFile(
        key,
        action,
        new DataFile(
            location,
            rows,
            add.getSize(),
            partitions.parse(VectorUtils.toJavaMap(add.getPartitionValues()), ZoneOffset.UTC),
            stats.read(json, rows, pending),
            pending));
  }

  /** Apart, so that Parquet's classes load only for a file without statistics. */
  private static final class Footer {
    static long rows(Location file) throws IOException {
      try (ParquetFileReader reader =
          ParquetFileReader.open(
              new LocalInputFile(file.toPath()),
              ParquetReadOptions.builder(new PlainParquetConfiguration()).build())) {
        return reader.getRecordCount();
      }
    }
  }
}
