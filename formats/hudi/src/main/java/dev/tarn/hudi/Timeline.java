package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.TimelineEntry.State;
import dev.tarn.core.Version;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A table's actions as one listing found them, each in its furthest state. */
final class Timeline {
  private static final DateTimeFormatter INSTANT = DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS");
  private static final int INSTANT_DIGITS = 17;
  private static final int SECONDS_DIGITS = 14;

  private final TableFolder table;
  private final TableConfig config;
  private final Map<Event, String> fileNames;
  private final Map<Event, byte[]> archived;
  private final List<Event> events;
  private final List<Event> commits;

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
    this.commits = events.stream().filter(event -> event.isWrite() && event.isCompleted()).toList();
  }

  /** The timeline of a table that is not on the disk yet. */
  static Timeline empty(TableFolder table, TableConfig config) {
    return new Timeline(table, config, Map.of(), Map.of());
  }

  /** Reads the active part, which leaves out what has been archived. */
  static Timeline read(TableFolder table, TableConfig config) {
    // One listing can miss a commit and still see a later one, which is no version of the table.
    Map<Event, String> names = list(table, config);
    for (Map<Event, String> earlier = Map.of(); !names.equals(earlier); ) {
      earlier = names;
      names = list(table, config);
    }
    return new Timeline(table, config, names, Map.of());
  }

  /** The active part as a single listing shows it: enough to report on, but not to read rows by. */
  static Timeline glance(TableFolder table, TableConfig config) {
    return new Timeline(table, config, list(table, config), Map.of());
  }

  private static Map<Event, String> list(TableFolder table, TableConfig config) {
    Map<Event, String> names = new HashMap<>();
    for (Storage.Entry entry : table.storage().entries(table.meta(config.timelinePath()))) {
      String name = entry.location().name();
      if (!entry.folder()) {
        Event.parse(name).ifPresent(event -> names.put(event, name));
      }
    }
    return names;
  }

  /** This timeline with its archived part. */
  Timeline withArchive() {
    return archived.isEmpty() ? plusArchive(Archive.Detail.BODIES) : this;
  }

  private Timeline plusArchive(Archive.Detail detail) {
    if (table.storage().list(table.meta(config.historyPath())).isEmpty()) {
      return this;
    }
    return new Timeline(
        table, config, fileNames, table.reading(() -> Archive.read(table, config, detail)));
  }

  /** In the order of completion; a pending action stands where it was requested. */
  List<Event> events() {
    return events;
  }

  /** The completed writes, in the order of completion. */
  List<Event> commits() {
    return commits;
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
        .resolve(fileNames.getOrDefault(event, event.fileName(config)));
  }

  byte[] body(Event event) throws IOException {
    byte[] body = archived.get(event);
    if (body != null) {
      return body;
    }
    try {
      return table.storage().read(locate(event));
    } catch (NoSuchFileException e) {
      body = withArchive().archived.get(event);
      if (body == null) {
        throw e;
      }
      return body;
    }
  }

  /**
   * What a pending action has said of itself so far. Plans and workloads of every kind hold the ids
   * of instants and file groups as plain text.
   */
  String plan(Event event) throws IOException {
    StringBuilder text = new StringBuilder();
    for (Event state : new HashSet<>(List.of(event.in(State.REQUESTED), event))) {
      table.read(locate(state)).ifPresent(body -> text.append(new String(body, UTF_8)));
    }
    return text.toString();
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

  List<TimelineEntry> entriesWithArchive() {
    return plusArchive(Archive.Detail.TIMES).entries();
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

  /** Old releases wrote whole seconds, and some instants, such as a row of zeros, are no dates. */
  static LocalDateTime dateTime(String time) {
    try {
      if (!time.startsWith("0") && time.length() >= SECONDS_DIGITS) {
        return LocalDateTime.parse((time + "999").substring(0, INSTANT_DIGITS), INSTANT);
      }
    } catch (DateTimeParseException e) {
      // Hudi takes any digits for an instant.
    }
    return LocalDate.EPOCH.atStartOfDay();
  }
}
