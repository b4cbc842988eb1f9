package dev.tarn.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.javascript.jscomp.AbstractCommandLineRunner;
import com.google.javascript.jscomp.CheckLevel;
import com.google.javascript.jscomp.Compiler;
import com.google.javascript.jscomp.CompilerOptions;
import com.google.javascript.jscomp.DiagnosticGroups;
import com.google.javascript.jscomp.SourceFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Lints the scripts, with the checks of the Closure Compiler. Needs no browser. */
class ScriptsTest {
  private static final String GLOBALS =
      "var d3, addEventListener, devicePixelRatio, dispatchEvent, localStorage, matchMedia, sessionStorage;";

  @Test
  void theScriptsHaveNoUnknownNamesAndNoDeadCode() throws IOException {
    List<SourceFile> scripts = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/main/resources/dev/tarn/server/console"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".js")).toList()) {
        scripts.add(SourceFile.fromCode(file.getFileName().toString(), Files.readString(file)));
      }
    }

    assertThat(scripts).hasSizeGreaterThan(20);
    assertThat(lint(scripts)).isEmpty();
    assertThat(lint(List.of(SourceFile.fromCode("bad.js", "missing();")))).hasSize(1);
  }

  private static List<String> lint(List<SourceFile> scripts) throws IOException {
    CompilerOptions options = new CompilerOptions();
    options.setChecksOnly(true);
    options.setLanguage(CompilerOptions.LanguageMode.ECMASCRIPT_NEXT);
    Stream.of(
            DiagnosticGroups.CHECK_VARIABLES,
            DiagnosticGroups.UNDEFINED_VARIABLES,
            DiagnosticGroups.UNUSED_LOCAL_VARIABLE,
            DiagnosticGroups.CHECK_USELESS_CODE,
            DiagnosticGroups.SUSPICIOUS_CODE)
        .forEach(group -> options.setWarningLevel(group, CheckLevel.ERROR));
    List<SourceFile> known =
        new ArrayList<>(
            AbstractCommandLineRunner.getBuiltinExterns(CompilerOptions.Environment.BROWSER));
    known.add(SourceFile.fromCode("globals.js", GLOBALS));
    Compiler compiler = new Compiler(new PrintStream(OutputStream.nullOutputStream()));
    return compiler.compile(known, scripts, options).errors.stream().map(Object::toString).toList();
  }
}
