package dev.tarn.architect;

import dev.tarn.architect.ColumnType.Kind;
import dev.tarn.schema.Names;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a source's rows come from: its {@code from}. */
sealed interface Feed {
  enum Type {
    FILES(
        "path",
        "format",
        "timestamps",
        "header",
        "delimiter",
        "watch",
        String.join(",", Hints.OF_TEXT),
        String.join(",", Hints.OF_CSV)),
    KAFKA(
        "topic",
        "bootstrap_servers",
        "format",
        "timestamps",
        "delimiter",
        "group_id",
        "start",
        "bounded"),
    DATAGEN("rows", "rows_per_second");

    private final String fields;

    Type(String... fields) {
      this.fields = "type," + String.join(",", fields);
    }

    List<String> fields() {
      return List.of(fields.split(","));
    }
  }

  /**
   * The options of the source table.
   *
   * @param targets for made-up rows, which must suit their keys and partitions
   */
  Map<String, String> options(Source source, List<Target> targets);

  /** Whether the changes of one key come in the order in which they were made. */
  boolean keepsOrder();

  Optional<Encoding.Kind> format();

  /** Whether one of Flink's own formats reads the rows. */
  boolean usesFlinksFormat();

  /** The same without Flink's formats, which change a value that does not fit. */
  Feed checked(List<Column> columns);

  static Optional<Feed> read(Section at, Addresses addresses) {
    Optional<Type> type =
        at.answer(
            "type", Type.class, Code.SOURCE_CONTRACT_REQUIRED, "where do the rows come from?");
    at.allowing(
        type.map(Stream::of)
            .orElseGet(() -> Stream.of(Type.values()))
            .flatMap(kind -> kind.fields().stream())
            .distinct()
            .toList());
    return type.map(
        kind ->
            switch (kind) {
              case FILES -> Folder.read(at, addresses);
              case KAFKA -> Kafka.read(at);
              case DATAGEN ->
                  new Datagen(
                      at.count("rows", Long.MAX_VALUE),
                      at.count("rows_per_second", Integer.MAX_VALUE));
            });
  }

  /**
   * A file or a folder, read once or watched for new files.
   *
   * @param byTarn whether Tarn's reader reads it, and not one of Flink's formats
   */
  record Folder(Optional<String> path, Encoding encoding, Optional<Duration> watch, boolean byTarn)
      implements Feed {
    static Folder read(Section at, Addresses addresses) {
      Encoding encoding = Encoding.read(at, Type.FILES);
      Optional<String> path = addresses.path(at, "path", "the folder or file to read");
      if (encoding.needsTarnsReader() && at.has("watch")) {
        at.report(
            Code.SOURCE_FORMAT_UNSUPPORTED,
            "watch",
            "Parquet, CSV with a header, any timestamps and fields such as encoding need Tarn's reader, which reads a folder once.",
            "Remove watch, or deliver JSON Lines or CSV without a header.");
      }
      if (encoding.needsTarnsReader() && !inTarnsReach(path)) {
        at.report(
            Code.LOCATION_UNSUPPORTED,
            "path",
            "Tarn's reader does not reach this store, or would take the path's brackets for a pattern.",
            "Use a local path, s3:// or webhdfs://, without brackets.");
      }
      return new Folder(
          path,
          encoding,
          at.parsed(
              "watch",
              Job.DURATION_EXAMPLES,
              text -> Job.duration(text).filter(time -> time.toMillis() > 0)),
          encoding.needsTarnsReader());
    }

    private static boolean inTarnsReach(Optional<String> path) {
      return path.filter(text -> Addresses.inTarn(text).isEmpty() || text.matches(".*[\\[{].*"))
          .isEmpty();
    }

    /** Tarn's reader where it can be, and else its format, which alone reads Base64. */
    @Override
    public Feed checked(List<Column> columns) {
      boolean can =
          watch.isEmpty()
              && inTarnsReach(path)
              && columns.stream().noneMatch(column -> column.field().type().isBytes())
              && !format().equals(Optional.of(Encoding.Kind.DEBEZIUM_JSON));
      return new Folder(path, encoding.checked(), watch, byTarn || can);
    }

    @Override
    public Map<String, String> options(Source source, List<Target> targets) {
      Map<String, String> options = new LinkedHashMap<>();
      if (byTarn) {
        options.put("connector", "tarn");
        options.put("input", path.orElseThrow());
        options.putAll(encoding.tarnOptions());
        return options;
      }
      options.put("connector", "filesystem");
      options.put("path", Addresses.uri(path.orElseThrow()));
      watch.ifPresent(time -> options.put("source.monitor-interval", time.toMillis() + " ms"));
      options.putAll(encoding.options(""));
      return options;
    }

    /** Flink reads a folder's files in any order. */
    @Override
    public boolean keepsOrder() {
      return path.filter(text -> !text.matches("(?i)/.*\\.(jsonl?|ndjson|csv)(\\.gz)?")).isEmpty();
    }

    @Override
    public Optional<Encoding.Kind> format() {
      return encoding.kind();
    }

    @Override
    public boolean usesFlinksFormat() {
      return !encoding.strict();
    }
  }

  /** One topic. A bounded job stops at the offsets that were the last when it started. */
  record Kafka(
      String topic,
      String servers,
      Encoding encoding,
      Optional<String> group,
      Start start,
      boolean bounded)
      implements Feed {
    enum Start {
      EARLIEST,
      LATEST,
      GROUP_OFFSETS
    }

    static Kafka read(Section at) {
      Optional<String> topic = Addresses.value(at, "topic", "the topic");
      if (topic.filter(text -> !text.matches("(?!\\.\\.?$)[\\w.-]{1,249}")).isPresent()) {
        at.invalid(
            "topic",
            "topic is not the name of a Kafka topic.",
            "Name one, in letters, digits, '.', '_' and '-'.");
      }
      Optional<String> servers = Addresses.value(at, "bootstrap_servers", "the brokers");
      List<String> brokers = servers.map(Names::split).orElse(List.of());
      if (!brokers.stream().allMatch(Kafka::isBroker)) {
        at.invalid(
            "bootstrap_servers",
            "bootstrap_servers is not a list of brokers.",
            "Write host:port, with commas between several.");
      }
      Start start = at.choice("start", Start.class).orElse(Start.EARLIEST);
      boolean bounded = at.flag("bounded").orElse(false);
      if (bounded && start == Start.LATEST) {
        at.invalid(
            "bounded",
            "A job that starts at the latest offsets and stops there reads nothing.",
            "Remove bounded, or start earlier.");
      }
      return new Kafka(
          topic.orElse(""),
          String.join(",", brokers),
          Encoding.read(at, Type.KAFKA),
          at.has("group_id") || start == Start.GROUP_OFFSETS
              ? Addresses.value(at, "group_id", "the consumer group")
              : Optional.empty(),
          start,
          bounded);
    }

    @Override
    public Feed checked(List<Column> columns) {
      return new Kafka(topic, servers, encoding.checked(), group, start, bounded);
    }

    private static boolean isBroker(String text) {
      return text.matches("([\\w.-]+|\\[[\\p{XDigit}:]+]):\\d{1,5}")
          && Integer.parseInt(text.substring(text.lastIndexOf(':') + 1)) <= 65_535;
    }

    @Override
    public Map<String, String> options(Source source, List<Target> targets) {
      // The plain connector drops tombstones.
      boolean tombstones = source.deletes() == Source.Deletes.KEY_ONLY;
      Map<String, String> options = new LinkedHashMap<>();
      options.put("connector", tombstones ? "upsert-kafka" : "kafka");
      options.put("topic", topic);
      options.put("properties.bootstrap.servers", servers);
      options.put("properties.isolation.level", "read_committed");
      options.put("properties.allow.auto.create.topics", "false");
      group.ifPresent(id -> options.put("properties.group.id", id));
      if (!tombstones) {
        options.put(
            "scan.startup.mode",
            start == Start.GROUP_OFFSETS ? "group-offsets" : Section.word(start) + "-offset");
      }
      if (bounded) {
        options.put("scan.bounded.mode", "latest-offset");
      }
      if (tombstones) {
        options.putAll(encoding.options("key."));
      }
      options.putAll(encoding.options(tombstones ? "value." : ""));
      return options;
    }

    @Override
    public boolean keepsOrder() {
      return true;
    }

    @Override
    public Optional<Encoding.Kind> format() {
      return encoding.kind();
    }

    @Override
    public boolean usesFlinksFormat() {
      return !encoding.strict();
    }
  }

  /** Random rows, for trying a design out. */
  record Datagen(Optional<Long> rows, Optional<Long> rate) implements Feed {
    /** Flink keeps a whole sequence in memory. */
    private static final long MAX_SEQUENCE = 1_000_000;

    private static final int USUAL_LENGTH = 100;

    @Override
    public Feed checked(List<Column> columns) {
      return this;
    }

    private boolean canCount(Column column) {
      long most =
          column.is(Kind.TINYINT)
              ? Byte.MAX_VALUE
              : column.is(Kind.SMALLINT) ? Short.MAX_VALUE : MAX_SEQUENCE;
      return column.is(type -> type.inTarn().isInteger())
          && rows.filter(count -> count <= most).isPresent();
    }

    /** Whether a key column is counted up, or drawn from so many values that none comes twice. */
    boolean keepsApart(Column column) {
      return canCount(column)
          || column.is(Kind.BIGINT, Kind.STRING, Kind.BYTES)
          || (column.is(Kind.CHAR, Kind.VARCHAR, Kind.BINARY, Kind.VARBINARY)
              && column.is(type -> type.size() >= 16));
    }

    @Override
    public Map<String, String> options(Source source, List<Target> targets) {
      Map<String, String> options = new LinkedHashMap<>();
      options.put("connector", "datagen");
      rows.ifPresent(count -> options.put("number-of-rows", count.toString()));
      rate.ifPresent(count -> options.put("rows-per-second", count.toString()));
      for (Column column : source.columns()) {
        String field = "fields." + column.name() + ".";
        if (targets.stream().anyMatch(target -> target.partitionsBy(column.name()))) {
          // Otherwise each row would have a partition of its own.
          if (column.is(Kind.STRING, Kind.VARCHAR)) {
            options.put(field + "length", "1");
          } else if (column.is(type -> type.inTarn().isInteger())) {
            options.put(field + "min", "1");
            options.put(field + "max", "16");
          }
        } else if (column.is(type -> type.kind() == Kind.VARCHAR || type.kind() == Kind.VARBINARY)
            && column.is(type -> type.size() > USUAL_LENGTH)) {
          // Otherwise each value would have the greatest length.
          options.put(field + "length", Integer.toString(USUAL_LENGTH));
        } else if (canCount(column)
            && targets.stream()
                .anyMatch(target -> Column.find(target.key, column.name()).isPresent())) {
          options.put(field + "kind", "sequence");
          options.put(field + "start", "1");
          options.put(field + "end", rows.orElseThrow().toString());
        }
      }
      return options;
    }

    @Override
    public boolean keepsOrder() {
      return true;
    }

    @Override
    public Optional<Encoding.Kind> format() {
      return Optional.empty();
    }

    @Override
    public boolean usesFlinksFormat() {
      return false;
    }
  }
}
