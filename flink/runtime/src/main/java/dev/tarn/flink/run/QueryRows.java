package dev.tarn.flink.run;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** The rows of a query, to be read once. Closing them cancels its job. */
public final class QueryRows implements AutoCloseable {
  private static final int QUEUED_ROWS = 256;

  private final TableSession tables;
  private final FlinkSession session;
  private final TableResult result;
  private final boolean bounded;
  private final boolean mayChange;
  private volatile boolean abandoned;

  QueryRows(
      TableSession tables,
      FlinkSession session,
      TableResult result,
      boolean bounded,
      boolean mayChange) {
    this.tables = tables;
    this.session = session;
    this.result = result;
    this.bounded = bounded;
    this.mayChange = mayChange;
  }

  /** False for a query of an endless stream. */
  public boolean isBounded() {
    return bounded;
  }

  /** False for the answer to SHOW, DESCRIBE or EXPLAIN, which needs no job. */
  public boolean isQuery() {
    return result.getJobClient().isPresent();
  }

  /** The names of the values that {@link #forEach} gives. */
  public List<String> columns() {
    List<String> names = new ArrayList<>(result.getResolvedSchema().getColumnNames());
    if (!bounded) {
      names.add(0, "op");
    }
    return names;
  }

  /**
   * Gives each row as plain values, with nested rows as maps and arrays as lists. An endless query
   * gives its changes instead, with +I, -U, +U or -D in front.
   */
  public void forEach(Consumer<List<@Nullable Object>> visitor) {
    forEachRow(
        row -> {
          List<@Nullable Object> values = new ArrayList<>();
          if (!bounded) {
            values.add(row.getKind().shortString());
          }
          for (int i = 0; i < row.getArity(); i++) {
            Object value = plain(row.getField(i));
            // What is not a job's output may be a table's options.
            values.add(
                !isQuery() && value instanceof String text ? tables.withoutSecrets(text) : value);
          }
          visitor.accept(values);
        });
  }

  /** Gives Flink's own rows: the final ones of a query that ends, or else each change. */
  public void forEachRow(Consumer<Row> visitor) {
    if (!bounded || !mayChange) {
      fetch(visitor);
      return;
    }
    Map<Row, Integer> counts = new LinkedHashMap<>();
    fetch(
        row -> {
          int change =
              row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER ? 1 : -1;
          row.setKind(RowKind.INSERT);
          if (counts.merge(row, change, Integer::sum) == 0) {
            counts.remove(row);
          }
        });
    counts.forEach((row, count) -> Collections.nCopies(count, row).forEach(visitor));
  }

  private void fetch(Consumer<Row> visitor) {
    JobClient job = result.getJobClient().orElse(null);
    if (job == null) {
      result.collect().forEachRemaining(visitor);
      return;
    }
    // Flink's iterator swallows interrupts, so another thread waits on it.
    BlockingQueue<Optional<Row>> queue = new ArrayBlockingQueue<>(QUEUED_ROWS);
    AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    Thread fetcher = new Thread(() -> fill(queue, failure), "tarn-rows");
    fetcher.setDaemon(true);
    fetcher.start();
    try {
      for (Optional<Row> row = queue.take(); row.isPresent(); row = queue.take()) {
        visitor.accept(row.get());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      close();
      throw Failures.cancelled(job.getJobID());
    } finally {
      abandoned = true;
      queue.clear();
    }
    tables.guarded(
        () -> {
          RuntimeException thrown = failure.get();
          if (thrown != null) {
            throw thrown;
          }
          // Flink ends the rows of a cancelled job as if they were whole.
          return session.await(job, accumulators -> {});
        });
  }

  private void fill(
      BlockingQueue<Optional<Row>> queue, AtomicReference<@Nullable RuntimeException> failure) {
    try {
      try {
        for (Iterator<Row> rows = result.collect(); !abandoned && rows.hasNext(); ) {
          queue.put(Optional.of(rows.next()));
        }
      } catch (RuntimeException | Error e) {
        failure.set(new IllegalStateException(e));
      }
      queue.put(Optional.empty());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Row row) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      requireNonNull(row.getFieldNames(true))
          .forEach(name -> fields.put(name, plain(row.getField(name))));
      return fields;
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, item) -> entries.put(plain(key), plain(item)));
      return entries;
    } else if (value != null && value.getClass().isArray() && !(value instanceof byte[])) {
      List<@Nullable Object> items = new ArrayList<>();
      for (int i = 0; i < Array.getLength(value); i++) {
        items.add(plain(Array.get(value, i)));
      }
      return items;
    }
    return value;
  }

  @Override
  public void close() {
    result.getJobClient().ifPresent(session::cancel);
  }
}
