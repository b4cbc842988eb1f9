package dev.tarn.flink.sink;

import dev.tarn.StagedLoad;
import dev.tarn.flink.isolation.Isolation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Turns one subtask's rows into staged parts. Every checkpoint ends a part and hands all their
 * names on, so the writer has no state.
 */
final class PartWriter implements CommittingSinkWriter<RowData, String> {
  /** About how much smaller rows get in a data file. */
  private static final int COMPRESSION = 4;

  private static final long MIN_PART_BYTES = 16L << 20;
  private static final long MAX_PART_BYTES = 2L << 30;

  private final SinkSpec spec;
  private final StagedLoad load;
  private final long partBytes;
  private final List<String> staged = new ArrayList<>();
  private StagedLoad.@Nullable Draft draft;
  private @Nullable Spool spool;

  PartWriter(SinkSpec spec) {
    this.spec = spec;
    this.load = spec.open();
    this.partBytes =
        Math.max(
            MIN_PART_BYTES,
            COMPRESSION * Math.min(MAX_PART_BYTES / COMPRESSION, load.fileSize().bytes()));
  }

  @Override
  public void write(RowData row, Context context) throws IOException {
    if (spool == null) {
      draft = SinkSpec.call(load::newDraft);
      spool = new Spool(draft.file(), spec.rows(), spec.takesChanges());
    }
    spool.add(row);
    if (spool.bytes() >= partBytes) {
      flush(false);
    }
  }

  @Override
  public void flush(boolean endOfInput) throws IOException {
    if (spool != null && draft != null) {
      spool.finish();
      staged.add(SinkSpec.call(draft::stage));
      dropDraft();
    }
  }

  @Override
  public List<String> prepareCommit() {
    List<String> parts = List.copyOf(staged);
    staged.clear();
    return parts;
  }

  private void dropDraft() throws IOException {
    try (StagedLoad.Draft unusedDraft = draft;
        Spool unusedSpool = spool) {
      draft = null;
      spool = null;
    }
  }

  /** Parts that were never handed on are in no checkpoint. */
  @Override
  public void close() throws IOException {
    dropDraft();
    if (!staged.isEmpty()) {
      Isolation.run(() -> load.discard(prepareCommit()));
    }
  }
}
