package dev.tarn.flink.run;

import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.sink.RichSinkFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/**
 * Counts the rows that reach a sink, since Flink's own metrics end with their job. It travels to a
 * cluster alone, so it must use no other class of Tarn.
 */
@SuppressWarnings("deprecation") // The one kind of sink that is a single chained operator.
final class RowCounter extends RichSinkFunction<RowData> {
  static final String ROWS = "tarn.rows.";

  /** Adds up to 1 if every subtask has counted from its first row. */
  static final String COVERED = "tarn.covered.";

  private static final long serialVersionUID = 1L;

  private final int sink;
  private final int branches;
  private final boolean restartsFromScratch;
  private LongCounter rows = new LongCounter();

  RowCounter(int sink, int branches, boolean restartsFromScratch) {
    this.sink = sink;
    this.branches = branches;
    this.restartsFromScratch = restartsFromScratch;
  }

  @Override
  public void open(OpenContext context) {
    TaskInfo task = getRuntimeContext().getTaskInfo();
    if (restartsFromScratch || task.getAttemptNumber() == 0) {
      getRuntimeContext()
          .getDoubleCounter(COVERED + sink)
          .add(1.0 / branches / task.getNumberOfParallelSubtasks());
    }
    rows = getRuntimeContext().getLongCounter(ROWS + sink);
  }

  @Override
  public void invoke(RowData row, Context context) {
    if (row.getRowKind() != RowKind.UPDATE_BEFORE) {
      rows.add(1L);
    }
  }
}
