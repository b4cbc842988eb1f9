package dev.tarn.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the docs, and the examples on it. */
record Page(Path file, String text) {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$");
  private static final Pattern COMMAND =
      Pattern.compile("(?m)^(?: *|\\$ |[A-Z_]+=\\S+ )(?:\\./)?tarn (.*)$");
  private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|'[^']*'|\\S+");

  /** The line as it stands, and the arguments that a shell would make of it. */
  record Command(String line, List<String> arguments) {}

  static List<Page> all(Path root) throws IOException {
    List<Page> pages = new ArrayList<>();
    try (Stream<Path> docs = Files.walk(root.resolve("docs"))) {
      for (Path file :
          Stream.concat(Stream.of(root.resolve("README.md")), docs.sorted()).toList()) {
        if (file.toString().endsWith(".md")) {
          pages.add(new Page(file, Files.readString(file)));
        }
      }
    }
    return pages;
  }

  List<String> blocks(String... languages) {
    return BLOCK
        .matcher(text)
        .results()
        .filter(block -> List.of(languages).contains(block.group(1)))
        .map(block -> block.group(2))
        .toList();
  }

  List<Command> commands() {
    return commandsIn(String.join("", blocks("", "sh")));
  }

  static List<Command> commandsIn(String script) {
    return COMMAND
        .matcher(script.replace("\\\n", ""))
        .results()
        .map(command -> new Command(command.group(), words(command.group(1))))
        .toList();
  }

  private static List<String> words(String line) {
    return WORD.matcher(line)
        .results()
        .map(word -> word.group())
        .takeWhile(word -> !word.matches("[#>|&].*"))
        .map(word -> word.replaceFirst("^([\"'])(.*)\\1$", "$2"))
        .toList();
  }
}
