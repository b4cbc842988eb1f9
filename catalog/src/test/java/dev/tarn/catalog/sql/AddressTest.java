package dev.tarn.catalog.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://u:hunter2@127.0.0.1/db",
        "jdbc:oracle:thin:u/hunter2@127.0.0.1",
        "jdbc:mysql://u:hunter2@127.0.0.1/db",
        "jdbc:postgresql://127.0.0.1?password=hunter2",
        "jdbc:postgresql://127.0.0.1/db;password=hunter2",
        "jdbc:postgresql://127.0.0.1/db?password=hunter2%",
        "jdbc:sqlite:",
        "jdbc:sqlite::memory:"
      })
  void aBadUrlIsRefusedWithoutItsPassword(String url) {
    Fixture.refused(ErrorCode.INVALID_USAGE, () -> Address.parse(url));
    assertThat(failure(url)).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aWrongPasswordIsNotRepeated(TestDatabase database) {
    String url =
        database
            .newUrl()
            .replace("password=", "password=hunter2")
            .replace("jdbc:mariadb", "jdbc:mysql");
    assertThat(failure(url)).contains("cannot use the catalog", "tarn").doesNotContain("hunter2");
  }

  @Test
  void aFileThatIsNoDatabaseIsLeftAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("notes.txt"), "notes ".repeat(100));
    assertThat(failure("jdbc:sqlite:" + file)).contains("not a database");
    assertThat(file).hasContent("notes ".repeat(100));
  }

  private static String failure(String url) {
    StringWriter trace = new StringWriter();
    catchThrowableOfType(TarnException.class, () -> SqlCatalog.open(url, gone -> {}))
        .printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }
}
