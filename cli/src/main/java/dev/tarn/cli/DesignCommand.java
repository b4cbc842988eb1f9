package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.architect.Answers;
import dev.tarn.architect.Designer;
import dev.tarn.architect.Draft;
import dev.tarn.architect.Question;
import dev.tarn.core.Format;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "design",
    description =
        "Drafts the design of a pipeline. On a terminal it asks what it cannot see; otherwise it leaves that open for 'tarn check' to report.",
    footer = {
      "",
      "Examples:",
      "  tarn design examples/orders.jsonl --format hudi --to orders.yaml --record orders.md",
      "  tarn design lake/orders --answer changelog=upsert"
    })
final class DesignCommand extends TableCommand {
  enum Connector {
    TARN,
    STOCK
  }

  @Parameters(
      paramLabel = "SAMPLE|TABLE",
      description =
          "A local JSON Lines, CSV or Parquet file of the source's rows, or the table to write to.")
  String from = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "The new table's: iceberg (the default), delta or hudi.")
  @Nullable Format format;

  @Option(
      names = "--location",
      paramLabel = "FOLDER",
      description = "The new table's. Default: lake/ and the sample's name.")
  @Nullable String location;

  @Option(
      names = "--connector",
      paramLabel = "WHICH",
      description = "tarn (the default), or stock for the format's own.")
  Connector connector = Connector.TARN;

  @Option(
      names = "--answer",
      paramLabel = "QUESTION=ANSWER",
      description =
          "Answers changelog, replays, key, ordering, writers, checkpoint_interval, filter, daily_volume or experience. May be repeated.")
  Map<Question, String> given = new EnumMap<>(Question.class);

  @Option(
      names = "--to",
      paramLabel = "FILE",
      description = "Writes the design to a new file instead of printing it.")
  @Nullable Path file;

  @Option(
      names = "--record",
      paramLabel = "FILE",
      description = "Writes the decision record to a new Markdown file.")
  @Nullable Path record;

  @Mixin ReadFlags reading = new ReadFlags();

  @Override
  void execute() throws IOException {
    Stream.of(file, record).filter(Objects::nonNull).forEach(DesignCommand::requireNew);
    if (file != null
        && record != null
        && file.toAbsolutePath().normalize().equals(record.toAbsolutePath().normalize())) {
      throw usage("--to and --record name the same file. Give each its own.");
    }
    Prompts prompts = new Prompts();
    Draft draft = draft(new Designer(tarn()).answers(prompts));
    prompts
        .unused
        .keySet()
        .forEach(
            question ->
                terminal()
                    .notice("The answer to " + question.id() + " does not matter to this design."));
    if (record != null) {
      Files.writeString(record, draft.decisionRecord(), StandardOpenOption.CREATE_NEW);
    }
    if (file != null) {
      Files.writeString(file, draft.yaml(), StandardOpenOption.CREATE_NEW);
    }
    List<String> open = draft.open().stream().map(Question::id).toList();
    report(
        new Json()
            .with("design", draft.yaml())
            .with(
                "decisions",
                draft.decisions().stream()
                    .map(
                        it ->
                            new Json()
                                .with("topic", it.topic())
                                .with("choice", it.choice())
                                .with("reason", it.reason()))
                    .toList())
            .with("open", open),
        () -> {
          terminal().out().print(file == null ? draft.yaml() : "Wrote " + file + ".\n");
          terminal().out().flush();
          terminal()
              .notice(
                  (open.isEmpty() ? "" : "Not answered: " + String.join(", ", open) + ". ")
                      + "'tarn check' says what the design still needs.");
        });
  }

  private Draft draft(Designer designer) {
    if (connector == Connector.STOCK) {
      designer.stockConnector();
    }
    if (Files.isRegularFile(Path.of(from))) {
      ifGiven(format, designer::format);
      ifGiven(location, designer::location);
      return designer.reading(reading.options()).fromSample(Path.of(from));
    } else if (!tarn().exists(from)) {
      throw usage(
          from
              + " is neither a local file nor a table. Give one sample file, or a table's path or name.");
    } else if (format != null || location != null) {
      throw usage("a table has its own format and location. Leave out --format and --location.");
    }
    return designer.fromTable(from);
  }

  private static void requireNew(Path path) {
    if (Files.exists(path) || !Files.isDirectory(path.toAbsolutePath().resolve("..").normalize())) {
      throw usage(
          path
              + " is there already, or its folder is not. Name a new file in a folder that exists.");
    }
  }

  /** Takes the flags' answers, and asks for the others where someone is there to give them. */
  private final class Prompts implements Answers {
    private final Map<Question, String> unused = new HashMap<>(given);
    private final BufferedReader typed =
        new BufferedReader(new InputStreamReader(terminal().in(), UTF_8));

    @Override
    public Optional<String> to(Question question) {
      if (given.containsKey(question) || !terminal().isInteractive()) {
        return Optional.ofNullable(unused.remove(question));
      }
      String choices =
          question.choices().isEmpty() ? "" : String.join(", ", question.choices()) + "; ";
      terminal()
          .err()
          .append(question.text() + " (" + choices + "Enter leaves it open)\n> ")
          .flush();
      try {
        return Optional.ofNullable(typed.readLine());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void refuse(Question question, String why) {
      if (given.containsKey(question)) {
        Answers.super.refuse(question, why);
      }
      terminal().notice("That cannot be used: " + why);
    }
  }
}
