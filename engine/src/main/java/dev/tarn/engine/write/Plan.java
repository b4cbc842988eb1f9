package dev.tarn.engine.write;

import java.util.List;

/**
 * The tasks that write some files.
 *
 * @param routes run first, and sort the rows out for the tasks that do not read the source itself
 */
record Plan(List<Route> routes, List<WriteTask> tasks) {
  static final String RANGE = "__tarn_range";

  /**
   * Reads one slice of a source, and sets each row aside for the range of cells that it is in.
   *
   * @param query gives the rows with {@link #RANGE}
   * @param ranges for each range, the name of the table in which a task finds its rows
   */
  record Route(String query, long rows, List<String> ranges) {}

  static Plan of(List<WriteTask> tasks) {
    return new Plan(List.of(), tasks);
  }

  static Plan together(List<Plan> plans) {
    return new Plan(
        plans.stream().flatMap(plan -> plan.routes().stream()).toList(),
        plans.stream().flatMap(plan -> plan.tasks().stream()).toList());
  }
}
