package dev.tarn.hudi;

import static java.util.stream.Collectors.toMap;

import dev.tarn.format.StreamPosition;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The commits that make up one version: those that completed no later than it. Hudi's own views go
 * by the time of request, which misplaces a long write that others overtook.
 */
final class Cut {
  private final Timeline timeline;
  private final List<Event> commits;
  private final Map<String, Event> byTime = new HashMap<>();
  private final Set<String> others = new HashSet<>();

  /** Writes requested before this time have been archived. */
  private final String start;

  private @Nullable Map<String, Event> archived;

  /** The version that a commit made; none stands for the table before its first. */
  Cut(Timeline timeline, Optional<Event> last) {
    this.timeline = timeline;
    List<Event> all = timeline.commits();
    this.commits = all.subList(0, last.map(all::indexOf).orElse(-1) + 1);
    commits.forEach(commit -> byTime.put(commit.time(), commit));
    Set<String> saved = new HashSet<>();
    for (Event event : timeline.events()) {
      if (event.action().equals(Event.SAVEPOINT)) {
        saved.add(event.time());
      } else if (event.isWrite() && !byTime.containsKey(event.time())) {
        others.add(event.time());
      }
    }
    // Archiving can pass over a savepoint, so a saved commit does not show where it stopped.
    this.start =
        all.stream()
            .map(Event::time)
            .filter(time -> !saved.contains(time))
            .min(String::compareTo)
            .or(() -> saved.stream().min(String::compareTo))
            .orElse("");
  }

  Timeline timeline() {
    return timeline;
  }

  /** The commits on the timeline, in the order of completion. */
  List<Event> commits() {
    return commits;
  }

  /** Looks from the newest commit back, and parses only a body that names the stream. */
  long positionOf(String stream) throws IOException {
    String key = CommitBody.STREAM + stream;
    for (int i = commits.size() - 1; i >= 0; i--) {
      byte[] body = timeline.body(commits.get(i));
      if (new String(body, StandardCharsets.ISO_8859_1).contains(key)) {
        String position = CommitBody.parse(body).extra().get(key);
        if (position != null) {
          return Long.parseLong(position);
        }
      }
    }
    return StreamPosition.NONE;
  }

  Optional<Event> last() {
    return commits.isEmpty() ? Optional.empty() : Optional.of(commits.get(commits.size() - 1));
  }

  /** Without stored completion times, a slow write lands in the middle of the timeline. */
  boolean isNewestOf(Timeline present) {
    return present.newestCommit().equals(last()) && since(present).isEmpty();
  }

  /** The commits of a later timeline that this version lacks. */
  List<Event> since(Timeline later) {
    return later.commits().stream().filter(commit -> !byTime.containsKey(commit.time())).toList();
  }

  /** The commit that was requested at a time, unless it has been archived. */
  Optional<Event> commitAt(String time) {
    return Optional.ofNullable(byTime.get(time));
  }

  /** Whether the files of the write that was requested at a time belong to this version. */
  boolean includes(String time) {
    return byTime.containsKey(time) || (!others.contains(time) && time.compareTo(start) < 0);
  }

  /** The slices that are live in this version, oldest first. */
  List<Slice> slices(List<StoredFile> files, boolean logsNameTheirCommit) throws IOException {
    Map<String, Map<String, List<StoredFile>>> partitions = new HashMap<>();
    for (StoredFile file : files) {
      // Before version 8 a log file may be named for a compaction that is still pending.
      if (includes(file.name().instant())
          || (file.name().isLog() && !logsNameTheirCommit && isCompacting(file))) {
        partitions
            .computeIfAbsent(file.partition(), folder -> new HashMap<>())
            .computeIfAbsent(file.name().group(), id -> new ArrayList<>(1))
            .add(file);
      }
    }
    for (Event commit : commits) {
      if (commit.action().equals(Event.REPLACE_COMMIT)) {
        CommitBody.parse(timeline.body(commit))
            .replaced()
            .forEach(
                (partition, ids) ->
                    ids.forEach(partitions.getOrDefault(partition, new HashMap<>())::remove));
      }
    }
    // Sorting the instants, and then the few slices of each, is far cheaper than one sort of all.
    Map<String, List<Slice>> byInstant = new HashMap<>();
    for (Map<String, List<StoredFile>> groups : partitions.values()) {
      for (List<StoredFile> group : groups.values()) {
        Slice slice = slice(group, logsNameTheirCommit);
        byInstant
            .computeIfAbsent(slice.head().name().instant(), time -> new ArrayList<>())
            .add(slice);
      }
    }
    List<Slice> slices = new ArrayList<>();
    for (List<Slice> some : new TreeMap<>(byInstant).values()) {
      some.sort(Cut::byPath);
      slices.addAll(some);
    }
    return slices;
  }

  private static int byPath(Slice one, Slice other) {
    StoredFile first = one.head();
    StoredFile second = other.head();
    return first.partition().equals(second.partition())
        ? first.name().text().compareTo(second.name().text())
        : first.partition().compareTo(second.partition());
  }

  private boolean isCompacting(StoredFile log) {
    return others.contains(log.name().instant());
  }

  private Slice slice(List<StoredFile> group, boolean logsNameTheirCommit) {
    if (group.size() == 1 && !group.get(0).name().isLog()) {
      return new Slice(Optional.of(group.get(0)), List.of());
    }
    Comparator<StoredFile> byAge =
        Comparator.comparing((StoredFile file) -> file.name().instant())
            .thenComparing(file -> file.name().text());
    Optional<StoredFile> base = group.stream().filter(file -> !file.name().isLog()).max(byAge);
    String since = base.map(file -> file.name().instant()).orElse("");
    return new Slice(
        base,
        group.stream()
            .filter(file -> file.name().isLog())
            .filter(
                log ->
                    log.name().instant().compareTo(since) >= 0
                        || (logsNameTheirCommit
                            && completion(log.name().instant()).compareTo(since) >= 0))
            .sorted(byAge)
            .toList());
  }

  private String completion(String time) {
    Event commit = byTime.get(time);
    if (commit == null) {
      if (archived == null) {
        archived =
            timeline.withArchive().commits().stream()
                .collect(toMap(Event::time, event -> event, (a, b) -> a));
      }
      commit = archived.get(time);
    }
    return commit == null ? time : commit.completed();
  }
}
