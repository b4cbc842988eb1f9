package dev.tarn.cli;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Durations;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** Runs one command, and turns its ending into an exit status. */
@Command(
    name = "tarn",
    synopsisSubcommandLabel = "COMMAND",
    description = "Loads, inspects and optimizes Iceberg, Delta and Hudi tables without Spark.",
    footer = {
      "",
      "Example:",
      "  tarn load lake/trips trips.csv --format delta --clustered-by city,started_at",
      "  tarn query lake/trips \"select city, count(*) from t group by 1\"",
      "",
      "'tarn COMMAND --help' explains a command. Exit status: 0 done, 1 failed,",
      "2 refused, 3 lost to another writer, 4 outcome unknown."
    })
public final class Main {
  private static final List<String> COMMANDS =
      List.of(
          "load",
          "create",
          "query",
          "describe",
          "timeline",
          "explain",
          "optimize",
          "advise",
          "maintain",
          "alter",
          "restore",
          "vacuum",
          "asof",
          "design",
          "check",
          "run",
          "catalog",
          "serve");

  private static final List<String> OVERVIEWS = List.of("--help", "-h", "--version");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Shows Tarn's version.")
  boolean version;

  @Option(names = "--completion", description = "Prints the completion script for bash and zsh.")
  boolean completion;

  private Main() {}

  public static void main(String[] arguments) {
    Terminal terminal = Terminal.system();
    // Results go to stdout and nothing else does, whatever a library prints.
    System.setOut(System.err);
    Exit.after(() -> run(terminal, arguments));
  }

  static int run(Terminal terminal, String... arguments) {
    if (arguments.length > 0 && arguments[0].equals("help")) {
      return run(
          terminal,
          Stream.concat(Stream.of(arguments).skip(1), Stream.of("--help")).toArray(String[]::new));
    }
    CommandLine root = parser(arguments).setOut(terminal.out()).setErr(terminal.err());
    try {
      CommandLine.ParseResult parsed = root.parseArgs(arguments);
      if (CommandLine.printHelpIfRequested(parsed)) {
        return 0;
      } else if (parsed.hasMatchedOption("--completion")) {
        terminal.out().print(AutoComplete.bash("tarn", root));
        terminal.out().flush();
        return 0;
      } else if (!parsed.hasSubcommand()) {
        root.usage(terminal.err());
        return 2;
      }
      List<CommandLine> called = parsed.asCommandLineList();
      called.get(called.size() - 1).<TableCommand>getCommand().on(terminal).run();
      return 0;
    } catch (ParameterException e) {
      return fail(terminal, UsageErrors.explain(e));
    } catch (CheckCommand.Findings e) {
      return 1;
    } catch (Terminal.ReaderGone e) {
      return 0;
    } catch (RuntimeException | IOException | LinkageError | StackOverflowError e) {
      return fail(terminal, TarnException.wrap(ErrorCode.INTERNAL, "running the command", e));
    } catch (OutOfMemoryError e) {
      return fail(
          terminal,
          new TarnException(
              ErrorCode.OUT_OF_MEMORY,
              "Java's heap is full. Give it more, as in TARN_JAVA_OPTS=-Xmx8g.",
              e));
    } finally {
      terminal.finish();
    }
  }

  static CommandLine parser(String... arguments) {
    CommandLine root = new CommandLine(new Main());
    // Reading a command's annotations takes time, so only the one that is called is added.
    boolean named = arguments.length > 0 && COMMANDS.contains(arguments[0]);
    boolean listed = arguments.length == 1 && OVERVIEWS.contains(arguments[0]);
    for (String name : named ? List.of(arguments[0]) : COMMANDS) {
      root.addSubcommand(name, listed ? summary(command(name)) : command(name));
    }
    root.getCommandSpec().version("tarn " + Main.class.getPackage().getImplementationVersion());
    root.setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
    HelpPage.applyTo(root);
    root.registerConverter(ByteSize.class, text -> convert(text, ByteSize::parse))
        .registerConverter(Duration.class, text -> convert(text, Durations::parse));
    return root;
  }

  /** No more of a command than the list of them shows. */
  private static CommandSpec summary(TableCommand command) {
    CommandSpec summary = CommandSpec.create();
    summary
        .usageMessage()
        .description(command.getClass().getAnnotation(Command.class).description());
    return summary;
  }

  private static TableCommand command(String name) {
    return switch (name) {
      case "load" -> new LoadCommand();
      case "create" -> new CreateCommand();
      case "query" -> new QueryCommand();
      case "describe" -> new DescribeCommand();
      case "timeline" -> new TimelineCommand();
      case "explain" -> new ExplainCommand();
      case "optimize" -> new OptimizeCommand();
      case "advise" -> new AdviseCommand();
      case "maintain" -> new MaintainCommand();
      case "alter" -> new AlterCommand();
      case "restore" -> new RestoreCommand();
      case "vacuum" -> new VacuumCommand();
      case "catalog" -> new CatalogCommand();
      case "asof" -> new AsOfCommand();
      case "design" -> new DesignCommand();
      case "check" -> new CheckCommand();
      case "run" -> new RunCommand();
      case "serve" -> new ServeCommand();
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static <T> T convert(String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (TarnException e) {
      throw new CommandLine.TypeConversionException(e.getMessage());
    }
  }

  private static int fail(Terminal terminal, TarnException error) {
    terminal.notice("error " + error.code() + ": " + error.getMessage());
    if (System.getenv("TARN_DEBUG") != null) {
      error.printStackTrace(terminal.err());
    }
    return status(error.code().ending());
  }

  static int status(ErrorCode.Ending ending) {
    return switch (ending) {
      case FAILED -> 1;
      case REFUSED -> 2;
      case CONFLICT -> 3;
      case UNKNOWN -> 4;
    };
  }
}
