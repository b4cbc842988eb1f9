package dev.tarn.architect;

import java.util.List;
import java.util.Optional;

/**
 * What a design says of its rows. An empty part has been reported.
 *
 * @param key the columns by which a changelog's rows replace each other; may be unstated
 */
record Source(
    Section at,
    String name,
    List<Column> columns,
    List<Column> key,
    Optional<Changelog> changelog,
    Deletes deletes,
    Optional<Replays> replays,
    Optional<Feed> feed) {
  static final List<String> FIELDS =
      List.of("name", "columns", "changelog", "key", "deletes", "replays", "from", "options");

  enum Changelog {
    INSERT_ONLY,
    UPSERT
  }

  enum Deletes {
    NONE,
    FULL_ROW,
    KEY_ONLY
  }

  enum Replays {
    CANNOT_OCCUR,
    DUPLICATES_ACCEPTABLE,
    MUST_COLLAPSE
  }

  static Source read(Section at, Addresses addresses) {
    at.allowing(FIELDS);
    OptionRules.refuseAll(at);
    List<Column> columns = Column.read(at);
    Optional<Feed> feed = Feed.read(at.section("from"), addresses);
    Source source =
        new Source(
            at,
            Addresses.value(at, "name", "a name for the source table").orElse(""),
            columns,
            Keys.read(at, columns),
            at.answer(
                "changelog",
                Changelog.class,
                Code.SOURCE_CONTRACT_REQUIRED,
                "are rows only added, or also changed?"),
            at.choice("deletes", Deletes.class)
                .orElse(isDebezium(feed) ? Deletes.FULL_ROW : Deletes.NONE),
            at.answer(
                "replays",
                Replays.class,
                Code.REPLAY_BEHAVIOR_UNRESOLVED,
                "can the source deliver a row again?"),
            feed);
    feed.ifPresent(source::check);
    return source;
  }

  private static boolean isDebezium(Optional<Feed> feed) {
    return feed.flatMap(Feed::format).equals(Optional.of(Encoding.Kind.DEBEZIUM_JSON));
  }

  private void check(Feed from) {
    boolean debezium = isDebezium(feed);
    if (changelog.equals(Optional.of(Changelog.INSERT_ONLY))) {
      at.ignored("key", "an insert-only changelog replaces no rows");
      if (debezium || deletes != Deletes.NONE) {
        at.report(
            Code.SOURCE_CHANGELOG_NOT_APPEND_ONLY,
            "changelog",
            "The changelog is called insert_only, but the source carries updates or deletes.",
            "Write changelog: upsert, and upsert into the targets.");
      }
    } else if (changelog.isPresent() && from instanceof Feed.Kafka && !debezium) {
      at.require(
          "deletes",
          Code.SOURCE_CONTRACT_REQUIRED,
          "Write key_only if the topic has tombstones, which would be dropped otherwise, or none.");
    }
    if (debezium != (deletes == Deletes.FULL_ROW) && (deletes != Deletes.NONE || debezium)) {
      at.invalid(
          "deletes",
          "deletes contradicts the format: full_row is what debezium_json carries, and nothing else does.",
          "Change one of them.");
    } else if (deletes == Deletes.KEY_ONLY
        && !(from instanceof Feed.Kafka kafka && kafka.start() == Feed.Kafka.Start.EARLIEST)) {
      at.invalid(
          "deletes",
          "key_only stands for the tombstones of a Kafka topic, which is read from its earliest offset.",
          "Read such a topic, or write none.");
    }
    if (deletes != Deletes.NONE) {
      at.require(
          "key",
          Code.SOURCE_CONTRACT_REQUIRED,
          "Name the columns by which the source's updates and deletes find their row.");
      if (!from.keepsOrder()) {
        at.report(
            Code.SOURCE_ORDER_UNVERIFIED,
            "from",
            "Flink reads a folder's files in any order, so a delete could overtake its insert.",
            "Name one local .json or .jsonl file, or read the changes from Kafka.");
      }
    }
  }

  /** Whether the last change of a key to arrive is known to be its newest. */
  boolean isOrdered() {
    return !key.isEmpty() && feed.filter(from -> !from.keepsOrder()).isEmpty();
  }

  Source checked() {
    return new Source(
        at,
        name,
        columns,
        key,
        changelog,
        deletes,
        replays,
        feed.map(from -> from.checked(columns)));
  }

  /** Reports the traps of Flink's own connectors and formats, where they read the rows. */
  void checkReader() {
    if (feed.flatMap(Feed::format).isEmpty()
        || (feed.get() instanceof Feed.Folder folder && folder.byTarn())) {
      return;
    }
    if (feed.get().usesFlinksFormat()) {
      at.report(
          Code.SOURCE_VALUES_UNCHECKED,
          "from",
          "In the SQL that check gives, Flink's own format reads the rows. It rounds or nulls a value that does not fit its column, and matches JSON's names with their letter case.",
          "Declare types that hold every value. 'tarn run' is not affected: it stops at such a value.");
    }
    if (path().filter(text -> text.matches(".*/[._][^/]*")).isPresent()) {
      at.report(
          Code.LOCATION_UNSUPPORTED,
          "from",
          "Flink skips a file or folder whose name starts with '.' or '_', so it would read no rows.",
          "Rename it.");
    }
  }

  Optional<String> path() {
    return feed.flatMap(
        from -> from instanceof Feed.Folder folder ? folder.path() : Optional.empty());
  }
}
