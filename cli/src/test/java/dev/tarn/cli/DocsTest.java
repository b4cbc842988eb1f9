package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.tarn.core.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the docs to the product. */
class DocsTest {
  private static final Path ROOT = Path.of(System.getProperty("tarn.root"));

  @Test
  void everyErrorCodeIsListedUnderItsExitStatus() throws IOException {
    String[] sections = Files.readString(ROOT.resolve("docs/errors.md")).split("## Exit status ");
    for (ErrorCode.Ending ending : ErrorCode.Ending.values()) {
      int status = Main.status(ending);
      assertThat(sections[status]).startsWith(status + ":");
      assertThat(find("(?m)(?<=^\\| `|`, `)[A-Z_]+(?=`(?:,| \\|))", sections[status]))
          .containsExactlyInAnyOrderElementsOf(
              Stream.of(ErrorCode.values())
                  .filter(code -> code.ending() == ending)
                  .map(ErrorCode::name)
                  .toList());
    }
  }

  @Test
  void everyCommandOfTheDocsAndTheHelpIsUnderstood() throws IOException {
    List<Page.Command> commands = new ArrayList<>();
    Page.all(ROOT).forEach(page -> commands.addAll(page.commands()));
    Main.parser()
        .getSubcommands()
        .values()
        .forEach(
            command ->
                commands.addAll(
                    Page.commandsIn(
                        String.join("\n", command.getCommandSpec().usageMessage().footer()))));

    assertThat(commands).hasSizeGreaterThan(40);
    for (Page.Command command : commands) {
      String[] arguments = command.arguments().toArray(String[]::new);
      assertThatCode(() -> Main.parser(arguments).parseArgs(arguments))
          .as(command.line())
          .doesNotThrowAnyException();
    }
  }

  @Test
  void everyLinkLeadsToAFileAndHeading() throws IOException {
    for (Page page : Page.all(ROOT)) {
      for (String link : find("(?<=]\\()[^):\\s]+(?=\\))", page.text())) {
        String[] parts = link.split("#", 2);
        Path file = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
        assertThat(file).as("%s in %s", link, page.file()).exists();
        if (parts.length > 1) {
          assertThat(find("(?m)(?<=^#{1,4} ).*", Files.readString(file)))
              .map(text -> text.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", ""))
              .map(text -> text.replace(' ', '-'))
              .as("%s in %s", link, page.file())
              .contains(parts[1]);
        }
      }
    }
  }

  /** The examples name files by relative paths, so they need a process of their own. */
  @Test
  void theExamplesRun(@TempDir Path folder) throws IOException, InterruptedException {
    Path log = folder.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Examples.class.getName(),
                ROOT.toString())
            .directory(Files.createDirectory(folder.resolve("work")).toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("TARN_HOME", folder.resolve("home").toString());
    builder.environment().remove("TARN_CATALOG");
    Process process = builder.start();
    try {
      boolean passed = process.waitFor(5, TimeUnit.MINUTES) && process.exitValue() == 0;
      assertThat(passed).as(Files.readString(log)).isTrue();
    } finally {
      process.destroyForcibly();
    }
  }

  private static List<String> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(MatchResult::group).toList();
  }
}
