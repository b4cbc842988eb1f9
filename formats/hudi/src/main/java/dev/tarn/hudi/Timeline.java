package dev.tarn.hudi;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.TimelineEntry.State;
import dev.tarn.core.Version;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hudi.common.table.timeline.HoodieArchivedTimeline.LoadMode;
import org.apache.hudi.common.table.timeline.versioning.v2.ArchivedTimelineLoaderV2;

/** A table's actions as one listing found them, each in its furthest state. */
final class Timeline {
  private static final DateTimeFormatter INSTANT = DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS");
  private static final int INSTANT_DIGITS = 17;

  private final TableFolder table;
  private final TableConfig config;
  private final Map<Event, String> fileNames;
  private final Map<Event, byte[]> archived;
  private final List<Event> events;

  private Timeline(
      TableFolder table,
      TableConfig config,
      Map<Event, String> fileNames,
      Map<Event, byte[]> archived) {
    this.table = table;
    this.config = config;
    this.fileNames = fileNames;
    this.archived = archived;
    Map<String, Event> furthest = new HashMap<>();
    Stream.concat(fileNames.keySet().stream(), archived.keySet().stream())
        .forEach(
            event ->
                furthest.merge(
                    event.time() + event.finalAction(),
                    event,
                    (a, b) -> a.state().compareTo(b.state()) >= 0 ? a : b));
    this.events = furthest.values().stream().sorted(Event.BY_COMPLETION).toList();
  }

  /** The timeline of a table that is not on the disk yet. */
  static Timeline empty(TableFolder table, TableConfig config) {
    return new Timeline(table, config, Map.of(), Map.of());
  }

  /** Reads the active part, which leaves out what has been archived. */
  static Timeline read(TableFolder table, TableConfig config) {
    Location folder = table.meta(config.timelinePath());
    // One listing can miss a commit and still see a later one.
    List<String> names = table.storage().list(folder);
    for (List<String> earlier = List.of(); !names.equals(earlier); ) {
      earlier = names;
      names = table.storage().list(folder);
    }
    Map<Event, String> fileNames = new HashMap<>();
    for (String name : names) {
      Event.parse(name).ifPresent(event -> fileNames.put(event, name));
    }
    return new Timeline(table, config, fileNames, Map.of());
  }

  /** This timeline with its archived part, which Tarn reads from version 8 on. */
  Timeline withArchive() {
    if (!archived.isEmpty()
        || !config.storesCompletionTimes()
        || table.storage().list(table.meta(config.historyPath())).isEmpty()) {
      return this;
    }
    Map<Event, byte[]> found = new ConcurrentHashMap<>();
    new ArchivedTimelineLoaderV2()
        .loadInstants(
            table.metaClient(),
            null,
            LoadMode.METADATA,
            row -> true,
            (time, row) ->
                found.put(
                    Event.requested(time, row.get("action").toString())
                        .completedAt(row.get("completionTime").toString()),
                    row.get("metadata") instanceof ByteBuffer body
                        ? StoredValues.bytes(body)
                        : new byte[0]));
    return new Timeline(table, config, fileNames, found);
  }

  /** In the order of completion; a pending action stands where it was requested. */
  List<Event> events() {
    return events;
  }

  /** The completed writes, in the order of completion. */
  List<Event> commits() {
    return events.stream().filter(event -> event.isWrite() && event.isCompleted()).toList();
  }

  Optional<Event> newestCommit() {
    return commits().stream().reduce((earlier, later) -> later);
  }

  List<Event> pending() {
    return events.stream().filter(event -> !event.isCompleted()).toList();
  }

  /** The files of every state of the actions requested at a time, the furthest state first. */
  List<Location> filesOf(String time) {
    return fileNames.keySet().stream()
        .filter(event -> event.time().equals(time))
        .sorted(Comparator.comparing(Event::state).reversed())
        .map(this::locate)
        .toList();
  }

  Location locate(Event event) {
    return table
        .meta(config.timelinePath())
        .resolve(fileNames.getOrDefault(event, event.fileName()));
  }

  byte[] body(Event event) throws IOException {
    byte[] body = archived.get(event);
    if (body != null) {
      return body;
    }
    try {
      return Files.readAllBytes(locate(event).toPath());
    } catch (NoSuchFileException e) {
      body = withArchive().archived.get(event);
      if (body == null) {
        throw e;
      }
      return body;
    }
  }

  /** Writes one state of an action, whole or not at all. */
  void publish(Event event, byte[] body) throws IOException {
    if (!table.storage().putIfAbsent(locate(event), body)) {
      throw new TarnException(
          ErrorCode.CONFLICT,
          "another writer also chose the instant "
              + event.time()
              + " in "
              + table.root()
              + ". Try again.");
    }
  }

  /** Writes an action's requested and inflight states. */
  void start(Event event, byte[] plan) throws IOException {
    publish(event, plan);
    publish(event.in(State.INFLIGHT), event.isWrite() ? new byte[0] : plan);
  }

  /** The latest time that any action names; empty if there is none. */
  String newestTime() {
    return events.stream()
        .flatMap(event -> Stream.of(event.time(), event.completed()))
        .max(String::compareTo)
        .orElse("");
  }

  /**
   * The present as an instant time, or just past the given one: a file slice counts only if it is
   * later than the one before, whatever the clock or zone of that one's writer.
   */
  String after(String time) {
    String now = now();
    return now.compareTo(time) > 0 ? now : INSTANT.format(dateTime(time).plusNanos(1_000_000));
  }

  String now() {
    return INSTANT.format(LocalDateTime.now(config.zone()));
  }

  Instant timeOf(Event event) {
    return dateTime(event.completed()).atZone(config.zone()).toInstant();
  }

  List<TimelineEntry> entries() {
    return events.stream()
        .map(
            event ->
                new TimelineEntry(
                    new Version(event.time()),
                    timeOf(event),
                    event.action(),
                    event.state(),
                    event.isWrite()))
        .toList();
  }

  /** Old releases wrote whole seconds, and a table's first instant may be a row of zeros. */
  private static LocalDateTime dateTime(String time) {
    return time.startsWith("0")
        ? LocalDate.EPOCH.atStartOfDay()
        : LocalDateTime.parse((time + "999").substring(0, INSTANT_DIGITS), INSTANT);
  }
}
