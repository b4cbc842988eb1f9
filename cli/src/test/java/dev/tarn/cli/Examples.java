package dev.tarn.cli;

import static java.util.stream.Collectors.joining;

import dev.tarn.Tarn;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Runs the docs' commands and Java examples in the current folder, on made-up files. Those that
 * need a server or never end are only parsed or compiled.
 */
final class Examples {
  private static final Pattern NEEDS_MORE =
      Pattern.compile(
          "://|--flink |FlinkCluster\\.at|tarn serve| prod\\.|\\{ \\.\\.\\. }|\\Aframes\\.");
  private static final List<String> TABLES =
      List.of("lake/orders", "lake/events", "lake/trips", "lake/rides");
  private static final String ROWS =
      """
      id,user_id,customer,city,ts,started_at,fare,tip
      1,7,Ada,Oslo,2026-03-01 09:00:00,2026-03-01 09:00:00,31.5,2.5
      2,8,Bo,Bergen,2026-03-02 10:00:00,2026-03-02 10:00:00,12.5,1.5
      """;
  private static final String IMPORTS =
      Stream.of(
              "java.io",
              "java.nio.file",
              "java.time",
              "java.util",
              "dev.tarn",
              "dev.tarn.architect",
              "dev.tarn.catalog",
              "dev.tarn.core",
              "dev.tarn.flink.frame",
              "dev.tarn.flink.run",
              "dev.tarn.flink.spread",
              "dev.tarn.metadata",
              "dev.tarn.storage")
          .map(name -> "import " + name + ".*;")
          .collect(joining());

  /** What examples use without making it. */
  private static final String GIVEN =
      """
      static Tarn tarn = Tarn.open(); static DataFrames frames; static Listener listener;
      static String sql; static SqlScript.Output output;
      static software.amazon.awssdk.services.s3.S3Client myClient;
      """;

  private Examples() {}

  public static void main(String[] arguments) {
    Exit.after(
        () -> {
          try {
            runAll(Path.of(arguments[0]));
            return 0;
          } catch (IOException | ReflectiveOperationException | RuntimeException e) {
            e.printStackTrace();
            return 1;
          }
        });
  }

  private static void runAll(Path root) throws IOException, ReflectiveOperationException {
    List<Page> pages = Page.all(root);
    makeFiles(root, pages);
    for (Page page : pages) {
      forgetTables();
      for (Page.Command command : page.commands()) {
        if (!NEEDS_MORE.matcher(command.line()).find()) {
          System.out.println(page.file().getFileName() + ": " + command.line());
          run(command);
        }
      }
      // The page's folders are about to go, and later pages maintain the whole catalog.
      for (Page.Command command : page.commands()) {
        if (command.line().startsWith("tarn catalog register ")) {
          tarn("catalog", "drop", command.arguments().get(2));
        }
      }
    }
    runJava(pages.stream().flatMap(page -> page.blocks("java").stream()).toList());
  }

  private static void makeFiles(Path root, List<Page> pages) throws IOException {
    Files.createDirectory(Path.of("examples"));
    try (Stream<Path> samples = Files.list(root.resolve("examples"))) {
      for (Path sample : samples.filter(Files::isRegularFile).toList()) {
        Files.copy(sample, Path.of("examples").resolve(sample.getFileName()));
      }
    }
    Files.copy(root.resolve("examples/orders.yaml"), Path.of("orders.yaml"));
    for (String name : List.of("orders.csv", "events.csv", "labels.csv")) {
      Files.writeString(Path.of(name), ROWS);
    }
    Files.writeString(Files.createDirectories(Path.of("incoming/trips")).resolve("a.csv"), ROWS);
    Files.writeString(Path.of("queries.sql"), "select * from t where user_id = 7;");
    tarn("load", "history", "events.csv");
    tarn("query", "history", "--to-file", "history.parquet");
    for (Page page : pages) {
      for (String script : page.blocks("sql")) {
        if (script.matches("(?s)-- \\w+\\.sql\n.*")) {
          Files.writeString(Path.of(script.substring(3, script.indexOf('\n'))), script);
        }
      }
    }
  }

  /** Each page starts afresh. */
  private static void forgetTables() throws IOException {
    for (String table : TABLES) {
      if (Files.exists(Path.of(table))) {
        Files.move(Path.of(table), Files.createTempDirectory(Path.of("."), "old").resolve("t"));
      }
    }
  }

  private static void makeTables(String example) {
    for (String table : TABLES) {
      if (example.contains(table) && !Files.exists(Path.of(table))) {
        tarn("load", table, "orders.csv", "--partitioned-by", "month(ts)");
      }
    }
  }

  private static void run(Page.Command command) {
    List<String> arguments = new ArrayList<>(command.arguments());
    String name = arguments.get(0);
    if (!name.equals("load") && !name.equals("create")) {
      makeTables(command.line());
    }
    // A made-up table has neither the page's dates nor its version numbers.
    int past = arguments.indexOf(name.equals("restore") ? "--to" : "--as-of");
    if (past >= 0) {
      arguments.set(
          past + 1, Tarn.open().table(arguments.get(1)).version().orElseThrow().toString());
    }
    tarn(arguments.toArray(String[]::new));
  }

  private static void tarn(String... arguments) {
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(), OutputStream.nullOutputStream(), System.err, false);
    if (Main.run(terminal, arguments) != 0) {
      throw new IllegalStateException("failed: tarn " + String.join(" ", arguments));
    }
  }

  private static void runJava(List<String> examples)
      throws IOException, ReflectiveOperationException {
    StringBuilder source = new StringBuilder(IMPORTS + "public class Docs {" + GIVEN);
    for (int i = 0; i < examples.size(); i++) {
      source.append(
          "public static void example%d() throws Exception {%n%s}%n"
              .formatted(i, examples.get(i).replace("{ ... }", "{ throw new Error(); }")));
    }
    Path file = Files.writeString(Path.of("Docs.java"), source + "}");
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", file.toString())
        != 0) {
      throw new IllegalStateException("a Java example does not compile");
    }
    try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of(".").toUri().toURL()})) {
      for (int i = 0; i < examples.size(); i++) {
        String example = examples.get(i);
        if (!NEEDS_MORE.matcher(example).find()) {
          System.out.println(example);
          forgetTables();
          if (!example.contains(".load(") && !example.contains(".writeTable(")) {
            makeTables(example.replace("\"lake\"", "lake/trips"));
          }
          loader.loadClass("Docs").getMethod("example" + i).invoke(null);
        }
      }
    }
  }
}
