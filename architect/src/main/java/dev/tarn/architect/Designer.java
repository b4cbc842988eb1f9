package dev.tarn.architect;

import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.architect.Draft.Decision;
import dev.tarn.architect.Target.Connector;
import dev.tarn.architect.Target.Writes;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.ReadOptions;
import dev.tarn.core.TarnException;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Drafts a design. What it is not told it leaves open, so that {@link Architect#check} reports it.
 *
 * <pre>{@code
 * Draft draft = new Designer(tarn).format(Format.DELTA).fromSample(Path.of("orders.jsonl"));
 * }</pre>
 */
public final class Designer {
  private final Tarn tarn;
  private Format format = Format.ICEBERG;
  private Connector connector = Connector.TARN;
  private Optional<String> location = Optional.empty();
  private Answers answers = Answers.NONE;
  private ReadOptions reading = ReadOptions.DEFAULTS;

  /** What is said of the source and of the job, whatever the target. */
  private record Facts(
      Optional<String> changelog,
      Optional<String> replays,
      Optional<String> writers,
      Optional<String> interval) {
    static Facts ask(Interview interview) {
      return new Facts(
          interview.choice(Question.CHANGELOG),
          interview.choice(Question.REPLAYS),
          interview.choice(Question.WRITERS),
          interview.interval());
    }

    Optional<Writes> writes() {
      if (changelog.equals(Optional.of("upsert")) || replays.equals(Optional.of("must_collapse"))) {
        return Optional.of(Writes.UPSERT);
      }
      return changelog.flatMap(known -> replays).map(known -> Writes.APPEND);
    }

    boolean upserts() {
      return writes().equals(Optional.of(Writes.UPSERT));
    }
  }

  public Designer(Tarn tarn) {
    this.tarn = tarn;
  }

  /** The format of a new table; Iceberg unless this says otherwise. */
  public Designer format(Format value) {
    format = value;
    return this;
  }

  /** Designs for the format's own Flink connector instead of Tarn's. */
  public Designer stockConnector() {
    connector = Connector.STOCK;
    return this;
  }

  /** The folder of a new table; by default {@code lake/} and the sample's name. */
  public Designer location(String folder) {
    location = Optional.of(folder);
    return this;
  }

  /** Settles what a sample leaves open, for the draft and for its job. */
  public Designer reading(ReadOptions value) {
    reading = value;
    return this;
  }

  public Designer answers(Answers value) {
    answers = value;
    return this;
  }

  /** A design that reads files like a local sample into a new table. */
  public Draft fromSample(Path file) {
    Sample sample;
    try {
      sample = Sample.read(tarn, file, reading);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.INVALID_INPUT, "reading " + file, e);
    }
    String name = identifier(String.valueOf(file.getFileName()).replaceFirst("\\..*", ""));
    Interview interview = new Interview(answers, sample.schema());
    Facts facts = Facts.ask(interview);
    boolean keyed = facts.upserts() || format == Format.HUDI;
    Optional<List<String>> key = keyed ? interview.key() : Optional.empty();
    Optional<String> ordering =
        facts.upserts() ? interview.column(Question.ORDERING).map(Field::name) : Optional.empty();
    Advice.Workload load =
        new Advice.Workload(
            facts.upserts() ? key.orElse(List.of()) : List.of(),
            ordering,
            interview.column(Question.FILTER),
            interview.volume());

    Advice advice = new Advice(format, connector, sample);
    List<String> target =
        start(
            name,
            "location: " + Yaml.text(location.orElse("lake/" + name)),
            format,
            Target.Lifecycle.NEW,
            facts);
    if (format == Format.HUDI) {
      target.add(
          "table_type: "
              + Section.word(
                  advice.tableType(
                      facts.writes(),
                      facts.upserts() ? interview.choice(Question.EXPERIENCE) : Optional.empty())));
    }
    if (keyed) {
      target.add(
          key.equals(Optional.of(List.of()))
              ? "generated_keys: accepted"
              : field("key", key.map(Designer::names), "the columns that identify a row"));
    }
    Layout layout = advice.layout(load);
    if (facts.upserts()) {
      target.add(
          field(
              "ordering",
              ordering.map(column -> names(List.of(column))),
              "the column whose greatest value wins"));
    } else if (format == Format.HUDI && !layout.partitionedBy().isEmpty()) {
      target.add("event_time: " + Yaml.text(Names.quote(layout.partitionedBy().get(0).column())));
    }
    target.addAll(Layouts.lines(layout));
    target.add("target_file_size: " + advice.fileMegabytes(load, layout) + "MB");
    // A sample cannot show that a column is never null, but being the key or the ordering says so.
    List<Field> columns =
        sample.schema().fields().stream()
            .map(
                field ->
                    key.orElse(List.of()).contains(field.name())
                            || ordering.equals(Optional.of(field.name()))
                        ? field.required()
                        : field)
            .toList();
    return draft(name, columns, sample.from(), facts, target, advice.decisions(), interview);
  }

  /** A design that writes to a table, by its path or its name in the catalog. */
  public Draft fromTable(String table) {
    Table found = tarn.table(table);
    TableDefinition stored = found.definition();
    boolean named = !found.location().equals(tarn.storage().store().locate(table));
    String name =
        identifier(named ? table.substring(table.lastIndexOf('.') + 1) : found.location().name());
    Interview interview = new Interview(answers, stored.schema());
    Facts facts = Facts.ask(interview);
    boolean hudi = found.format() == Format.HUDI;
    boolean asks = facts.upserts() && !hudi;
    List<String> key =
        asks && stored.key().isEmpty() ? interview.key().orElse(List.of()) : stored.key();
    Optional<String> time =
        stored
            .eventTime()
            .or(
                () ->
                    asks ? interview.column(Question.ORDERING).map(Field::name) : Optional.empty());

    List<String> target =
        start(
            name,
            (named ? "table: " : "location: ") + Yaml.text(table),
            found.format(),
            Target.Lifecycle.EXISTING,
            facts);
    if (hudi) {
      target.add("table_type: " + Section.word(ExistingHudi.type(stored)));
    }
    if (!key.isEmpty()) {
      target.add("key: " + names(key));
    } else if (hudi) {
      target.add("generated_keys: accepted");
    }
    time.filter(column -> facts.upserts() || connector == Connector.TARN)
        .ifPresent(
            column ->
                target.add(
                    facts.upserts()
                        ? "ordering: " + names(List.of(column))
                        : "event_time: " + Yaml.text(Names.quote(column))));
    target.addAll(Layouts.lines(stored.layout()));
    List<Field> columns =
        ExistingTable.written(found.format(), stored).stream()
            .map(field -> key.contains(field.name()) ? field.required() : field)
            .map(
                field ->
                    hudi && connector == Connector.STOCK && field.type().isTimestamp()
                        ? field.withType(
                            field.type() == DataType.Primitive.TIMESTAMP
                                ? DataType.Primitive.TIMESTAMPTZ
                                : DataType.Primitive.TIMESTAMP)
                        : field)
            .toList();
    List<Decision> decisions =
        List.of(
            new Decision(
                "Type, layout and file size",
                "as the table has them",
                "The table exists, and a design must agree with it."));
    return draft(
        name,
        columns,
        List.of(field("type", Optional.empty(), "files, kafka or datagen")),
        facts,
        target,
        decisions,
        interview);
  }

  private List<String> start(
      String name, String place, Format of, Target.Lifecycle lifecycle, Facts facts) {
    return new ArrayList<>(
        List.of(
            "name: " + Yaml.text(name),
            place,
            "format: " + of.id(),
            "connector: " + Section.word(connector),
            "lifecycle: " + Section.word(lifecycle),
            field(
                "writes",
                facts.writes().map(Section::word),
                "append, or upsert with key and ordering"),
            field(Question.WRITERS, facts.writers),
            "columns: *columns"));
  }

  private static Draft draft(
      String name,
      List<Field> columns,
      List<String> from,
      Facts facts,
      List<String> target,
      List<Decision> decisions,
      Interview interview) {
    List<String> lines = new ArrayList<>();
    decisions.forEach(
        decision ->
            lines.add(
                ("# " + decision.topic() + ": " + decision.choice() + ". " + decision.reason())
                    .replaceAll("[\\p{Cc}\\u2028\\u2029]", " ")));
    lines.addAll(List.of("source:", "  name: " + name + "_source", "  columns: &columns"));
    columns.forEach(field -> lines.add("    - " + Yaml.text(declaration(field))));
    lines.addAll(
        List.of(
            "  " + field(Question.CHANGELOG, facts.changelog),
            "  " + field(Question.REPLAYS, facts.replays),
            "  from:"));
    from.forEach(line -> lines.add("    " + line));
    lines.addAll(
        List.of(
            "runtime:",
            "  "
                + field(
                    "checkpoint_interval",
                    facts.interval,
                    "how often rows are committed, such as 60s"),
            "targets:"));
    lines.add("  - " + String.join("\n    ", target));
    return new Draft(name, String.join("\n", lines) + "\n", decisions, interview.open());
  }

  /** A type outside the verified set keeps Tarn's spelling, for the check to report. */
  private static String declaration(Field field) {
    return Names.quote(field.name())
        + " "
        + ColumnType.holding(field.type()).map(ColumnType::toString).orElse(field.type().toString())
        + (field.nullable() ? "" : " NOT NULL");
  }

  private static String field(Question question, Optional<String> answer) {
    return field(question.id(), answer, String.join(", ", question.choices()));
  }

  private static String field(String name, Optional<String> value, String hint) {
    return name + ": " + value.orElse("# open: " + hint);
  }

  private static String names(List<String> columns) {
    return Yaml.list(columns.stream().map(Names::quote).toList());
  }

  private static String identifier(String text) {
    return text.replaceAll("\\W", "_").replaceFirst("^(?![A-Za-z_])", "t");
  }
}
