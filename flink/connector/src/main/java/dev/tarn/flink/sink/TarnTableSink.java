package dev.tarn.flink.sink;

import dev.tarn.StagedLoad.Replaces;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.flink.ConnectorOptions;
import dev.tarn.flink.ConnectorOptions.OverwriteMode;
import dev.tarn.flink.TableAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** Plans an {@code INSERT} into a table. Planning checks all that it can, and writes nothing. */
public final class TarnTableSink
    implements DynamicTableSink, SupportsOverwrite, SupportsPartitioning {
  private final SinkSpec spec;
  private boolean overwrites;
  private boolean namesPartition;

  private TarnTableSink(SinkSpec spec) {
    this.spec = spec;
  }

  /** The sink of a declaration whose options have been validated. */
  public static TarnTableSink of(DynamicTableFactory.Context context, ReadableConfig options) {
    ResolvedCatalogTable table = context.getCatalogTable();
    return new TarnTableSink(
        new SinkSpec(
            context.getObjectIdentifier().asSummaryString(),
            TableAddress.of(options),
            (RowType) context.getPhysicalRowDataType().getLogicalType(),
            Map.copyOf(table.getOptions()),
            List.copyOf(
                table
                    .getResolvedSchema()
                    .getPrimaryKey()
                    .map(UniqueConstraint::getColumns)
                    .orElse(List.of())),
            List.copyOf(table.getPartitionKeys()),
            Replaces.NOTHING));
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode offered) {
    if (offered.containsOnly(RowKind.INSERT)) {
      return offered;
    } else if (!spec.takesChanges()) {
      throw usage(
          "the query updates or deletes rows, which "
              + spec
              + " can take only by key. Declare a PRIMARY KEY, and leave out 'write-mode' = 'append'.");
    }
    return ChangelogMode.upsert();
  }

  @Override
  public void applyOverwrite(boolean overwrite) {
    overwrites = overwrite;
  }

  /** Flink puts the values into the rows. */
  @Override
  public void applyStaticPartition(Map<String, String> partition) {
    namesPartition = !partition.isEmpty();
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    boolean batchJob = context.isBounded();
    if (overwrites && !batchJob) {
      throw usage(
          "INSERT OVERWRITE needs a job that ends. Set 'execution.runtime-mode' to 'batch'.");
    }
    SinkSpec planned = spec.replacing(replaces());
    List<String> key = planned.check();
    return new DataStreamSinkProvider() {
      @Override
      public DataStreamSink<?> consumeDataStream(ProviderContext names, DataStream<RowData> rows) {
        if (!batchJob) {
          requireCheckpoints(rows.getExecutionEnvironment());
        }
        return attach(planned, batchJob, key, rows, names);
      }
    };
  }

  private Replaces replaces() {
    if (!overwrites) {
      return Replaces.NOTHING;
    }
    return namesPartition
            || spec.settings().get(ConnectorOptions.OVERWRITE_MODE) == OverwriteMode.PARTITIONS
        ? Replaces.PARTITIONS
        : Replaces.TABLE;
  }

  private static DataStreamSink<?> attach(
      SinkSpec spec,
      boolean batchJob,
      List<String> key,
      DataStream<RowData> rows,
      ProviderContext names) {
    Optional<Integer> writers = spec.settings().getOptional(FactoryUtil.SINK_PARALLELISM);
    if (writers.filter(count -> count < 1).isPresent()) {
      throw usage("'sink.parallelism' must be 1 or more.");
    }
    Optional<String> uid =
        spec.settings().getOptional(ConnectorOptions.UID).or(() -> names.generateUid("tarn"));
    KeyRouter router = new KeyRouter(spec.rows(), key);
    DataStreamSink<RowData> sink =
        (writers.isPresent() && !key.isEmpty() ? router.route(rows) : rows)
            .sinkTo(new TarnSink(spec, batchJob, uid.isPresent()))
            .name(spec.identifier());
    uid.ifPresent(sink::uid);
    // With the input's parallelism, rows stay in their subtask and so in their order.
    sink.getTransformation()
        .setParallelism(
            writers.orElse(rows.getParallelism()),
            writers.isPresent() || rows.getTransformation().isParallelismConfigured());
    return sink;
  }

  private void requireCheckpoints(StreamExecutionEnvironment job) {
    if (!job.getCheckpointConfig().isCheckpointingEnabled()) {
      throw usage(
          "a streaming job commits to "
              + spec
              + " at its checkpoints, and this one has none. Set 'execution.checkpointing.interval', or set 'execution.runtime-mode' to 'batch'.");
    } else if (job.getCheckpointConfig().getCheckpointingConsistencyMode()
        != CheckpointingMode.EXACTLY_ONCE) {
      throw usage(
          "with checkpoints that are only at least once, a failure would double rows in "
              + spec
              + ". Set 'execution.checkpointing.mode' to 'EXACTLY_ONCE'.");
    } else if (!job.getConfiguration()
        .get(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH)) {
      throw usage(
          "without a checkpoint at the end of the input, the last rows would never reach "
              + spec
              + ". Set '"
              + CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH.key()
              + "' to 'true'.");
    }
  }

  private static TarnException usage(String message) {
    return new TarnException(ErrorCode.INVALID_USAGE, message);
  }

  @Override
  public DynamicTableSink copy() {
    TarnTableSink copy = new TarnTableSink(spec);
    copy.overwrites = overwrites;
    copy.namesPartition = namesPartition;
    return copy;
  }

  @Override
  public String asSummaryString() {
    return "Tarn";
  }
}
