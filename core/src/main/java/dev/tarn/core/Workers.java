package dev.tarn.core;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntConsumer;

/** Processes, usually on other machines, that take tasks off the one that plans and commits. */
public interface Workers {
  /**
   * Work for one thread. It may be run again after a failure, also while an old attempt goes on.
   */
  interface Task<R extends Serializable> extends Serializable {
    R run(Site site);
  }

  /**
   * What a worker offers a task.
   *
   * @param scratch a folder on its own disk
   * @param memory the most that the task may take outside the Java heap
   */
  record Site(Path scratch, ByteSize memory) {}

  /** How many tasks run at once; at least one. */
  int slots();

  /**
   * Runs every task to its end, and returns the results in their order. After a {@link
   * TarnException}, which may be a task's own, no task is started any more.
   *
   * @param name what the tasks do, for people
   * @param finished hears the position of each task that is done
   */
  <R extends Serializable> List<R> run(
      String name, List<? extends Task<R>> tasks, IntConsumer finished);
}
