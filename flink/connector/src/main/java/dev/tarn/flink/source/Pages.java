package dev.tarn.flink.source;

import dev.tarn.Split;
import dev.tarn.SplitRows;
import dev.tarn.SplitScan;
import dev.tarn.flink.FlinkTypes;
import dev.tarn.flink.isolation.Isolation;
import dev.tarn.schema.Field;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Reads on a thread of its own, so that the task stays free for checkpoints and its rows. */
final class Pages {
  private static final long CLOSE_SECONDS = 10;

  private final SplitScan scan;
  private final List<Field> columns;
  private final Optional<String> where;
  private final FlinkValues values;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          work -> {
            Thread reader = new Thread(work, "tarn-source");
            reader.setContextClassLoader(Isolation.loader());
            reader.setDaemon(true);
            return reader;
          });
  private @Nullable SplitRows open;

  Pages(SplitScan scan, RowType type, Optional<String> where) {
    this.scan = scan;
    this.columns = FlinkTypes.toTarn(type).fields();
    this.where = where;
    this.values = new FlinkValues(type);
  }

  /** The next rows of a split. No other may be asked for until this one has given none. */
  CompletableFuture<List<RowData>> after(Split split, long rows) {
    return CompletableFuture.supplyAsync(
        () -> {
          if (open == null) {
            open = scan.read(split, columns, where);
          }
          List<RowData> page = open.after(rows).stream().map(values::row).toList();
          if (page.isEmpty()) {
            release();
          }
          return page;
        },
        thread);
  }

  private void release() {
    if (open != null) {
      open.close();
      open = null;
    }
  }

  /** A read that is still under way frees its engine when it ends. */
  void close() throws InterruptedException {
    thread.execute(this::release);
    thread.shutdown();
    thread.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
  }
}
