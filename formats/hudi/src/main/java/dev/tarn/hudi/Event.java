package dev.tarn.hudi;

import dev.tarn.core.TimelineEntry.State;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One state of an action on the timeline, which Hudi calls an instant.
 *
 * @param time when it was requested; this names the action and its files
 * @param completed when it completed; the same as {@code time} where that is not stored
 */
record Event(String time, String completed, String action, State state) {
  static final String COMMIT = "commit";
  static final String DELTA_COMMIT = "deltacommit";
  static final String REPLACE_COMMIT = "replacecommit";
  static final String CLEAN = "clean";
  static final String SAVEPOINT = "savepoint";
  static final String CLUSTERING = "clustering";
  static final String COMPACTION = "compaction";

  static final Comparator<Event> BY_COMPLETION =
      Comparator.comparing(Event::completed).thenComparing(Event::time);

  private static final Pattern FILE =
      Pattern.compile(
          "(\\d+)(?:_(\\d+))?(?:\\.(commit|deltacommit|replacecommit|clustering|compaction"
              + "|logcompaction|clean|rollback|restore|savepoint|indexing|schemacommit))?"
              + "(?:\\.(requested|inflight))?");

  static Event requested(String time, String action) {
    return new Event(time, time, action, State.REQUESTED);
  }

  static Optional<Event> parse(String fileName) {
    Matcher match = FILE.matcher(fileName);
    // A commit's inflight state has no action in its name, and no pending one a completion time.
    if (!match.matches()
        || (match.group(3) == null && !"inflight".equals(match.group(4)))
        || fileName.endsWith(".commit.inflight")
        || (match.group(2) != null && match.group(4) != null)) {
      return Optional.empty();
    }
    return Optional.of(
        new Event(
            match.group(1),
            Objects.requireNonNullElse(match.group(2), match.group(1)),
            Objects.requireNonNullElse(match.group(3), COMMIT),
            match.group(4) == null
                ? State.COMPLETED
                : State.valueOf(match.group(4).toUpperCase(Locale.ROOT))));
  }

  /** The name of this state's file in a table's timeline. */
  String fileName(TableConfig table) {
    return switch (state) {
      case REQUESTED -> time + "." + action + ".requested";
      case INFLIGHT -> time + (action.equals(COMMIT) ? "" : "." + action) + ".inflight";
      case COMPLETED ->
          time + (table.storesCompletionTimes() ? "_" + completed : "") + "." + action;
    };
  }

  Event in(State other) {
    return new Event(time, completed, action, other);
  }

  Event completedAt(String completion) {
    return new Event(time, completion, action, State.COMPLETED);
  }

  /** The action's name once it has completed. */
  String finalAction() {
    return switch (action) {
      case COMPACTION -> COMMIT;
      case "logcompaction" -> DELTA_COMMIT;
      case CLUSTERING -> REPLACE_COMMIT;
      default -> action;
    };
  }

  boolean isCompleted() {
    return state == State.COMPLETED;
  }

  /** Whether the action writes data files, and so makes a version. */
  boolean isWrite() {
    return finalAction().equals(COMMIT)
        || finalAction().equals(DELTA_COMMIT)
        || finalAction().equals(REPLACE_COMMIT);
  }
}
