package dev.tarn.flink.sink;

import dev.tarn.flink.isolation.Portable;
import java.util.Collection;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.SimpleVersionedStringSerializer;
import org.apache.flink.table.data.RowData;

/**
 * Parallel writers stage parts, and send their names to one {@link CommitOperator}. Flink's own
 * committers get nothing to do: there is one for each writer, and a table takes one commit.
 */
final class TarnSink extends Portable
    implements Sink<RowData>, SupportsCommitter<Void>, SupportsPreCommitTopology<String, Void> {
  private static final long serialVersionUID = 1L;

  private final SinkSpec spec;
  private final boolean batchJob;
  private final boolean hasUid;

  TarnSink(SinkSpec spec, boolean batchJob, boolean hasUid) {
    this.hasUid = hasUid;
    this.spec = spec;
    this.batchJob = batchJob;
  }

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) {
    return new PartWriter(spec);
  }

  @Override
  @SuppressWarnings("deprecation") // Flink 1.20 still demands it.
  public SinkWriter<RowData> createWriter(InitContext context) {
    return new PartWriter(spec);
  }

  /** Neither edge can be chained, so the operator's generated id is the same at any parallelism. */
  @Override
  public DataStream<CommittableMessage<Void>> addPreCommitTopology(
      DataStream<CommittableMessage<String>> parts) {
    var commit =
        parts
            .global()
            .transform(
                "Commit", CommittableMessageTypeInfo.noOutput(), new CommitOperator(spec, batchJob))
            .forceNonParallel();
    if (hasUid) {
      commit.uid("commit");
    }
    return commit.global();
  }

  @Override
  public SimpleVersionedSerializer<String> getWriteResultSerializer() {
    return SimpleVersionedStringSerializer.INSTANCE;
  }

  @Override
  public Committer<Void> createCommitter(CommitterInitContext context) {
    return new Idle();
  }

  @Override
  public SimpleVersionedSerializer<Void> getCommittableSerializer() {
    return new Idle();
  }

  private static final class Idle implements Committer<Void>, SimpleVersionedSerializer<Void> {
    @Override
    public void commit(Collection<CommitRequest<Void>> none) {}

    @Override
    public void close() {}

    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(Void none) {
      return new byte[0];
    }

    @Override
    public Void deserialize(int version, byte[] bytes) {
      throw new IllegalStateException("the sink has no committables");
    }
  }
}
