package dev.tarn.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.OptimizeOptions;
import dev.tarn.StagedLoad;
import dev.tarn.core.Format;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.SourceFunction;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation") // The old source interface is the shortest.
class StreamingSinkTest extends Jobs {
  private static final String[] FAILING = {
    "execution.checkpointing.interval", "100ms",
    "restart-strategy.type", "fixed-delay",
    "restart-strategy.fixed-delay.attempts", "2",
    "restart-strategy.fixed-delay.delay", "0s"
  };
  private static final String PLAIN = "(id INT, v STRING)";

  /** Shared with the source, which runs in this process. */
  private static final Set<String> FAULTS = ConcurrentHashMap.newKeySet();

  private static final AtomicInteger SENT = new AtomicInteger();

  @Test
  void everyRowLandsOnceThroughFailures() {
    FAULTS.addAll(List.of("snapshot 200", "complete 300"));
    StreamTableEnvironment flink = flink(new Script(numbers(450), 100, true), false, FAILING);
    for (Format format : Format.values()) {
      declare(flink, format, PLAIN, ", 'sink.parallelism' = '2'");
    }

    finish(intoAll(flink, "INSERT INTO $t SELECT * FROM script"));

    assertThat(FAULTS).isEmpty();
    for (Format format : Format.values()) {
      assertThat(query(format, "SELECT count(*), count(DISTINCT id) FROM t"))
          .containsExactly("450|450");
      assertThat(table(format).timeline()).hasSizeBetween(4, 6);
    }
  }

  @Test
  void aChangelogEndsInItsLastRowsThroughFailures() {
    Random random = new Random(6);
    Map<Integer, String> expected = new TreeMap<>();
    List<Row> changes = new ArrayList<>();
    for (int i = 0; i < 450; i++) {
      int id = random.nextInt(120);
      if (expected.containsKey(id) && random.nextInt(3) == 0) {
        changes.add(Row.ofKind(RowKind.DELETE, id, expected.remove(id)));
      } else {
        changes.add(
            Row.ofKind(
                expected.put(id, "v" + i) == null ? RowKind.INSERT : RowKind.UPDATE_AFTER,
                id,
                "v" + i));
      }
    }
    FAULTS.add("complete 300");
    StreamTableEnvironment flink = flink(new Script(changes, 150, true), true, FAILING);
    String keyed = "(id INT, v STRING, PRIMARY KEY (id) NOT ENFORCED)";
    declare(
        flink,
        Format.ICEBERG,
        keyed,
        ", 'sink.parallelism' = '3', 'partitioned-by' = 'truncate(2, v)'");
    declare(flink, Format.DELTA, keyed, ", 'sink.parallelism' = '2'");
    declare(flink, Format.HUDI, keyed, ", 'sink.parallelism' = '2', 'bucket-index' = 'id:2'");

    finish(intoAll(flink, "INSERT INTO $t SELECT * FROM script"));

    assertThat(FAULTS).isEmpty();
    for (Format format : Format.values()) {
      assertThat(query(format, "FROM t ORDER BY id"))
          .isEqualTo(
              expected.entrySet().stream()
                  .map(row -> row.getKey() + "|" + row.getValue())
                  .toList());
    }
  }

  @Test
  void aSavepointsRowsOutlastVacuumAndLandOnceUnderNewJobIds() throws Exception {
    SENT.set(0);
    JobClient first =
        append(
                new Script(numbers(3), 3, false),
                1,
                "execution.checkpointing.interval",
                "1000d",
                "execution.checkpointing.min-pause",
                "1000d")
            .getJobClient()
            .orElseThrow();
    while (SENT.get() < 3) {
      Thread.sleep(20);
    }
    String savepoint = savepoint(first);
    first.cancel().join();
    for (Format format : Format.values()) {
      assertThat(query(format, "FROM t")).isEmpty();
      table(format).vacuum(Duration.ZERO);
    }
    String[] resumed = {
      "execution.checkpointing.interval", "100ms", "execution.savepoint.path", savepoint
    };

    // The second run finds what a job does whose commit landed and whose reply was lost.
    for (int rows : List.of(3, 5)) {
      finish(append(new Script(numbers(rows), 10, true), rows - 1, resumed));
      for (Format format : Format.values()) {
        assertThat(query(format, "SELECT count(*), count(DISTINCT id) FROM t"))
            .containsExactly(rows + "|" + rows);
        table(format).optimize(new OptimizeOptions().rewriteAll());
        table(format).vacuum(Duration.ZERO);
      }
    }

    assertThatThrownBy(() -> finish(append(new Script(numbers(5), 10, true), 1, resumed)))
        .rootCause()
        .hasMessageContaining("sink.allow-replay");
    for (Format format : Format.values()) {
      assertThat(query(format, "SELECT count(*) FROM t")).containsExactly("5");
    }
  }

  @Test
  void theFirstVersionOfTheStateStaysReadable() throws Exception {
    byte[] stored =
        HexFormat.of()
            .parseHex(
                "000173"
                    + "0000000000000009"
                    + "00000001"
                    + "0000000000000002"
                    + "0000000000000009"
                    + "00000002"
                    + "000161"
                    + "000162");
    StreamState state =
        new StreamState(
            "s",
            9,
            List.of(new StreamState.Batch(new StagedLoad.Step("s", 2, 9), List.of("a", "b"))));

    assertThat(new StreamState.Serializer().deserialize(1, stored)).isEqualTo(state);
    assertThat(new StreamState.Serializer().serialize(state)).isEqualTo(stored);
    assertThatThrownBy(() -> new StreamState.Serializer().deserialize(2, stored))
        .hasMessageContaining("newer Tarn");
  }

  /** Flink refuses while a task is still starting. */
  private String savepoint(JobClient job) throws InterruptedException {
    while (true) {
      try {
        return job.triggerSavepoint(
                folder.resolve("savepoints").toUri().toString(), SavepointFormatType.CANONICAL)
            .join();
      } catch (java.util.concurrent.CompletionException e) {
        assertThat(e).hasStackTraceContaining("Not all required tasks are currently running");
        Thread.sleep(50);
      }
    }
  }

  private TableResult append(Script script, int writers, String... settings) {
    StreamTableEnvironment flink = flink(script, false, settings);
    for (Format format : Format.values()) {
      declare(
          flink,
          format,
          PLAIN,
          ", 'sink.parallelism' = '%d', 'sink.uid' = '%s'".formatted(writers, format));
    }
    return intoAll(flink, "INSERT INTO $t SELECT * FROM script");
  }

  private static List<Row> numbers(int count) {
    return IntStream.range(0, count).mapToObj(i -> Row.of(i, "v" + i)).toList();
  }

  private static StreamTableEnvironment flink(
      Script script, boolean changelog, String... settings) {
    StreamExecutionEnvironment job = Cluster.environment(settings);
    StreamTableEnvironment flink = StreamTableEnvironment.create(job);
    var rows =
        job.addSource(script, Types.ROW_NAMED(new String[] {"id", "v"}, Types.INT, Types.STRING))
            .uid("script");
    Schema keyed =
        Schema.newBuilder()
            .column("id", DataTypes.INT().notNull())
            .column("v", DataTypes.STRING())
            .primaryKey("id")
            .build();
    flink.createTemporaryView(
        "script",
        changelog
            ? flink.fromChangelogStream(rows, keyed, ChangelogMode.upsert())
            : flink.fromDataStream(rows));
    return flink;
  }

  /** Sends some rows between each two checkpoints, and fails once at each of the faults. */
  private static final class Script
      implements SourceFunction<Row>, CheckpointedFunction, CheckpointListener {
    private static final long serialVersionUID = 1L;

    private final List<Row> rows;
    private final int step;
    private final boolean ends;
    private final Map<Long, Integer> sentByCheckpoint = new HashMap<>();
    private transient ListState<Integer> state;
    private int sent;
    private volatile boolean due = true;
    private volatile boolean cancelled;

    Script(List<Row> rows, int step, boolean ends) {
      this.rows = rows;
      this.step = step;
      this.ends = ends;
    }

    @Override
    public void run(SourceContext<Row> out) throws InterruptedException {
      while (!cancelled && !(ends && sent == rows.size())) {
        synchronized (out.getCheckpointLock()) {
          for (int end = due ? Math.min(rows.size(), sent + step) : sent; sent < end; sent++) {
            out.collect(rows.get(sent));
          }
          SENT.set(sent);
          due = false;
        }
        Thread.sleep(5);
      }
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      state =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("sent", Types.INT));
      state.get().forEach(count -> sent = count);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      failAt("snapshot " + sent);
      state.update(List.of(sent));
      sentByCheckpoint.put(context.getCheckpointId(), sent);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
      failAt("complete " + sentByCheckpoint.get(checkpoint));
      due |= sentByCheckpoint.getOrDefault(checkpoint, -1) == sent;
    }

    private static void failAt(String point) {
      if (FAULTS.remove(point)) {
        throw new IllegalStateException("injected at " + point);
      }
    }

    @Override
    public void cancel() {
      cancelled = true;
    }
  }
}
