package dev.tarn.bench;

import dev.tarn.Tarn;
import dev.tarn.core.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How long a user waits for the commands that the cases do not cover. */
@Command(
    name = "commands",
    sortOptions = false,
    showDefaultValues = true,
    description = "Times every other command, alone.")
final class Commands implements Callable<Integer> {
  /** In an order in which each finds what it needs. Words in capitals are filled in. */
  private static final List<String> LINES =
      List.of(
          "--help",
          "create EMPTY --columns=id\tbigint FORMAT",
          "describe TABLE",
          "describe TABLE --html=PAGE",
          "timeline TABLE",
          "explain TABLE --where=user_id=7",
          "advise TABLE --queries=QUERIES",
          "load TABLE KEYS --mode=delete",
          "restore TABLE --to=FIRST",
          "alter TABLE --add-column=note\tstring",
          "vacuum TABLE --yes",
          "maintain LAKE",
          "catalog register db.t TABLE",
          "design TABLE",
          "check DESIGN");

  @Mixin FormatFlag formats = new FormatFlag();

  @Option(names = "--rows", paramLabel = "N", description = "Rows of the table.")
  long rows = 1_000;

  @Mixin Workplace place = new Workplace();

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    Map<String, List<String>> times = new LinkedHashMap<>();
    for (Format format : formats.chosen) {
      Path folder = place.newFolder();
      try {
        time(format, folder, times);
      } finally {
        Folders.delete(folder);
      }
    }
    System.out.println(
        formats.chosen.stream()
            .map(Format::id)
            .collect(Collectors.joining(" | ", "| Seconds | ", " |")));
    System.out.println("|---".repeat(formats.chosen.size() + 1) + "|");
    times.forEach(
        (line, cells) ->
            System.out.println("| " + line + " | " + String.join(" | ", cells) + " |"));
    return CommandLine.ExitCode.OK;
  }

  private void time(Format format, Path folder, Map<String, List<String>> times)
      throws IOException, SQLException, InterruptedException {
    Processes processes = new Processes(place.root(), folder, place.log("commands"));
    Data data = place.data(Dataset.EVENTS, rows);
    String table = folder.resolve("lake/t").toString();
    processes.tarn(
        List.of(
            "load",
            table,
            data.input(Case.LOAD).toString(),
            "--key=event_id",
            "--format=" + format.id()));
    Map<String, Object> words =
        Map.of(
            "TABLE", table,
            "EMPTY", folder.resolve("empty"),
            "FORMAT", "--format=" + format.id(),
            "PAGE", folder.resolve("page.html"),
            "QUERIES",
                Files.writeString(
                    folder.resolve("queries.sql"), "user_id = 7; country = 'SE'; user_id < 100;"),
            "KEYS", data.updates(),
            "FIRST", Tarn.open().table(table).version().orElseThrow().id(),
            "LAKE", folder.resolve("lake"),
            "DESIGN", place.root().resolve("examples/orders.yaml"));
    for (String line : LINES) {
      List<String> arguments =
          Arrays.stream(line.split(" ")).map(argument -> fill(argument, words)).toList();
      times
          .computeIfAbsent(line.replace('\t', ' '), unseen -> new ArrayList<>())
          .add(String.format(Locale.ROOT, "%.2f", processes.tarn(arguments).seconds()));
    }
  }

  private static String fill(String argument, Map<String, Object> words) {
    int start = argument.indexOf('=') + 1;
    Object value = words.get(argument.substring(start));
    return value == null ? argument.replace('\t', ' ') : argument.substring(0, start) + value;
  }
}
