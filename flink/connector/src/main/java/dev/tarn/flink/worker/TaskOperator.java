package dev.tarn.flink.worker;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.Workers;
import dev.tarn.flink.isolation.Envelope;
import dev.tarn.flink.isolation.Isolation;
import java.io.IOException;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.taskmanager.TaskManagerRuntimeInfo;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.InstantiationUtil;

/**
 * Runs the tasks whose positions fall to its subtask. A subtask exchanges no rows with another, so
 * Flink starts it when a slot is free and, when a task manager is lost, repeats only those that it
 * was running. Results are accumulators, which count for the one attempt that finished.
 */
public final class TaskOperator extends AbstractStreamOperator<Long>
    implements OneInputStreamOperator<Long, Long>, BoundedOneInput {
  private static final long serialVersionUID = 1L;
  private static final String RESULT = "tarn.task.";
  private static final String FAILED = "Tarn's task failed with ";
  private static final Pattern FAILURE =
      Pattern.compile(FAILED + "([A-Z_]+): (.*)", Pattern.DOTALL);

  /** Each subtask gets them all, so they stay packed until their turn. */
  private final byte[][] tasks;

  public TaskOperator(List<? extends Workers.Task<?>> tasks) {
    this.tasks = tasks.stream().map(TaskOperator::pack).toArray(byte[][]::new);
    setChainingStrategy(ChainingStrategy.ALWAYS);
  }

  public static boolean isDone(Map<String, Object> accumulators, int task) {
    return accumulators.containsKey(RESULT + task);
  }

  /** What a task that {@link #isDone} returned. */
  public static Serializable result(Map<String, Object> accumulators, int task) {
    return unpack((byte[]) ((List<?>) requireNonNull(accumulators.get(RESULT + task))).get(0));
  }

  /** The error of Tarn's own that ended a job, if one did. */
  public static Optional<TarnException> failureIn(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .map(cause -> FAILURE.matcher(String.valueOf(cause.getMessage())))
        .filter(Matcher::find)
        .reduce((outer, inner) -> inner)
        .map(
            found -> new TarnException(ErrorCode.valueOf(found.group(1)), found.group(2), failure));
  }

  @Override
  public void processElement(StreamRecord<Long> ignored) {}

  @Override
  public void endInput() {
    TaskInfo subtask = getRuntimeContext().getTaskInfo();
    for (int task = subtask.getIndexOfThisSubtask();
        task < tasks.length;
        task += subtask.getNumberOfParallelSubtasks()) {
      ListAccumulator<byte[]> result = new ListAccumulator<>();
      result.add(pack(run((Workers.Task<?>) unpack(tasks[task]))));
      getRuntimeContext().addAccumulator(RESULT + task, result);
    }
  }

  private Serializable run(Workers.Task<?> task) {
    try {
      return Isolation.call(() -> task.run(site()));
    } catch (RuntimeException e) {
      TarnException known = TarnException.wrap(ErrorCode.INTERNAL, "running a task", e);
      LOG.warn("A task of Tarn failed", e);
      // Stores have retried already. It goes as text, as the job manager cannot load Tarn's
      // classes.
      throw new SuppressRestartsException(
          new IllegalStateException(FAILED + known.code() + ": " + known.getMessage()));
    }
  }

  /** The slots share half of the machine's memory, as the threads of one process do. */
  private Workers.Site site() {
    TaskManagerRuntimeInfo manager = getContainingTask().getEnvironment().getTaskManagerInfo();
    long memory =
        ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
            .getTotalMemorySize();
    return new Workers.Site(
        manager.getTmpWorkingDirectory().toPath().resolve("tarn"),
        new ByteSize(
            memory / 2 / manager.getConfiguration().get(TaskManagerOptions.NUM_TASK_SLOTS)));
  }

  private static byte[] pack(Serializable value) {
    try {
      return InstantiationUtil.serializeObjectAndCompress(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Serializable unpack(byte[] bytes) {
    try {
      return InstantiationUtil.decompressAndDeserializeObject(bytes, Isolation.loader());
    } catch (IOException | ClassNotFoundException e) {
      throw new SuppressRestartsException(
          new IllegalStateException(
              FAILED
                  + ErrorCode.UNSUPPORTED
                  + ": the cluster has another version of Tarn than this process ("
                  + e
                  + "). Put the same in its lib folder."));
    }
  }

  private Object writeReplace() throws ObjectStreamException {
    return Envelope.of(this);
  }
}
