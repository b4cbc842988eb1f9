package dev.tarn.flink.source;

import dev.tarn.core.ByteSize;
import dev.tarn.flink.isolation.Isolation;
import dev.tarn.flink.isolation.Portable;
import java.util.Optional;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** The source as it travels with a job. */
final class TarnSource extends Portable implements Source<RowData, Progress, Backlog> {
  private static final long serialVersionUID = 1L;

  private final Origin origin;
  private final RowType type;
  private final @Nullable String where;
  private final ByteSize splitSize;

  TarnSource(Origin origin, RowType type, @Nullable String where, ByteSize splitSize) {
    this.origin = origin;
    this.type = type;
    this.where = where;
    this.splitSize = splitSize;
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.BOUNDED;
  }

  @Override
  public SplitEnumerator<Progress, Backlog> createEnumerator(
      SplitEnumeratorContext<Progress> context) {
    return restoreEnumerator(context, Backlog.UNPLANNED);
  }

  @Override
  public SplitEnumerator<Progress, Backlog> restoreEnumerator(
      SplitEnumeratorContext<Progress> context, Backlog backlog) {
    return new Dealer(
        context,
        backlog,
        () -> Isolation.call(() -> origin.scan().splits(Optional.ofNullable(where), splitSize)));
  }

  @Override
  public SourceReader<RowData, Progress> createReader(SourceReaderContext context) {
    return new Reader(
        context, new Pages(Isolation.call(origin::scan), type, Optional.ofNullable(where)));
  }

  @Override
  public SimpleVersionedSerializer<Progress> getSplitSerializer() {
    return new StateFormat<>(Progress::write, Progress::read);
  }

  @Override
  public SimpleVersionedSerializer<Backlog> getEnumeratorCheckpointSerializer() {
    return new StateFormat<>(Backlog::write, Backlog::read);
  }
}
