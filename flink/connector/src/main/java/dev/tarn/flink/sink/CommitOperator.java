package dev.tarn.flink.sink;

import static java.util.Objects.requireNonNull;

import dev.tarn.LoadResult;
import dev.tarn.StagedLoad;
import dev.tarn.flink.isolation.Envelope;
import dev.tarn.flink.isolation.Isolation;
import dev.tarn.flink.sink.StreamState.Batch;
import java.io.ObjectStreamException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.util.SimpleVersionedListState;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * The one subtask that commits. The parts that came before a checkpoint go into its state as a
 * batch, which is committed when the checkpoint completes, or else when it is restored. Parts keep
 * the order in which they came, which is the order of each key's changes.
 */
final class CommitOperator extends AbstractStreamOperator<CommittableMessage<Void>>
    implements OneInputStreamOperator<CommittableMessage<String>, CommittableMessage<Void>>,
        BoundedOneInput {
  private static final long serialVersionUID = 1L;

  private final SinkSpec spec;
  private final boolean batchJob;

  /** Drawn when the job is planned, so that all attempts of a batch job share it. */
  private final String id = UUID.randomUUID().toString();

  private final List<String> arrived = new ArrayList<>();
  private final NavigableMap<Long, Batch> byCheckpoint = new TreeMap<>();
  private String stream = "";
  private long position;
  private transient @Nullable ListState<StreamState> state;
  private transient @Nullable StagedLoad load;
  private transient SinkReport.@Nullable Counters counters;

  CommitOperator(SinkSpec spec, boolean batchJob) {
    this.spec = spec;
    this.batchJob = batchJob;
  }

  private Object writeReplace() throws ObjectStreamException {
    return Envelope.of(this);
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    load = spec.open();
    counters = new SinkReport.Counters(getRuntimeContext(), id, spec);
    state =
        new SimpleVersionedListState<>(
            context
                .getOperatorStateStore()
                .getListState(
                    new ListStateDescriptor<>(
                        "tarn-stream", BytePrimitiveArraySerializer.INSTANCE)),
            new StreamState.Serializer());
    stream = UUID.randomUUID().toString();
    for (StreamState restored : state.get()) {
      stream = restored.stream();
      position = restored.position();
      restored.batches().forEach(this::commit);
      Isolation.run(() -> requireNonNull(load).requireAt(stream, position));
    }
  }

  @Override
  public void processElement(StreamRecord<CommittableMessage<String>> record) {
    if (record.getValue() instanceof CommittableWithLineage<String> part) {
      arrived.add(part.getCommittable());
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    if (!arrived.isEmpty()) {
      StagedLoad.Step step = StagedLoad.Step.after(stream, position);
      byCheckpoint.put(context.getCheckpointId(), new Batch(step, List.copyOf(arrived)));
      position = step.to();
      arrived.clear();
    }
    requireNonNull(state)
        .update(List.of(new StreamState(stream, position, List.copyOf(byCheckpoint.values()))));
  }

  /** A checkpoint also stands for earlier ones that failed, or whose notice was lost. */
  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    while (!byCheckpoint.isEmpty() && byCheckpoint.firstKey() <= checkpoint) {
      commit(byCheckpoint.firstEntry().getValue());
      byCheckpoint.pollFirstEntry();
    }
  }

  private void commit(Batch batch) {
    count(SinkSpec.call(() -> requireNonNull(load).commit(batch.parts(), batch.step())));
  }

  /** A streaming job that ends takes one more checkpoint instead. */
  @Override
  public void endInput() {
    if (batchJob) {
      count(SinkSpec.call(() -> requireNonNull(load).commit(arrived, "flink-" + id)));
    }
  }

  private void count(LoadResult result) {
    requireNonNull(counters).add(result);
  }
}
