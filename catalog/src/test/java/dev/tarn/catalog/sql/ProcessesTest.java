package dev.tarn.catalog.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Revision;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Processes share one SQLite file, and are killed without warning. */
@Timeout(180)
class ProcessesTest {
  @TempDir Path folder;

  /** Adds one to a property again and again, and prints each value that has committed. */
  static final class Counter {
    public static void main(String[] arguments) {
      SqlCatalog catalog = SqlCatalog.open(Path.of(arguments[0]), folder -> {});
      catalog.ensure(Fixture.SCHEMA);
      while (!System.out.checkError()) {
        Entry seen = catalog.load(Fixture.SCHEMA);
        String next = Long.toString(count(seen) + 1);
        try {
          catalog.alter(
              Fixture.SCHEMA,
              List.of(new Edit.SetProperty("k", next)),
              Optional.of(seen.revision()));
          System.out.println(next);
        } catch (TarnException e) {
          if (e.code() != ErrorCode.CONFLICT) {
            throw e;
          }
        }
      }
    }
  }

  /** Stops for good in the middle of a cascade, holding the write lock. */
  static final class Stuck {
    public static void main(String[] arguments) {
      SqlCatalog.open(Path.of(arguments[0]), folder -> {})
          .reporting(
              step -> {
                if (step == Step.WRITTEN) {
                  System.out.println("written");
                  new Scanner(System.in, UTF_8).nextLine();
                }
              })
          .drop(Fixture.METALAKE, DropMode.CASCADE, Optional.empty());
    }
  }

  private static long count(Entry entry) {
    return Long.parseLong(entry.properties().getOrDefault("k", "0"));
  }

  private Path file() {
    return folder.resolve("odd name?#%20/catalog.db");
  }

  private Process start(Class<?> main) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName(),
            file().toString())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  @Test
  void noAcknowledgedChangeIsLostOrMadeTwice() throws Exception {
    List<Process> writers =
        List.of(start(Counter.class), start(Counter.class), start(Counter.class));
    List<Long> acknowledged = new ArrayList<>();
    try {
      for (Process writer : writers) {
        BufferedReader out = writer.inputReader(UTF_8);
        for (int i = 0; i < 30; i++) {
          acknowledged.add(Long.parseLong(out.readLine()));
        }
        // Through the handle, as that leaves the pipe open.
        writer.toHandle().destroyForcibly();
        assertThat(writer.waitFor()).isEqualTo(128 + 9);
        out.lines().map(Long::parseLong).forEach(acknowledged::add);
      }
    } finally {
      writers.forEach(Process::destroyForcibly);
    }
    try (SqlCatalog catalog = SqlCatalog.open(file(), gone -> {})) {
      Entry last = catalog.load(Fixture.SCHEMA);
      assertThat(acknowledged).doesNotHaveDuplicates().allMatch(value -> value <= count(last));
      assertThat(count(last))
          .isEqualTo(last.revision().version() - 1)
          .isBetween((long) acknowledged.size(), (long) acknowledged.size() + writers.size());
      Replay.check(catalog, "jdbc:sqlite:" + file().toUri());
    }
  }

  @Test
  void aKillInsideATransactionUndoesItAndFreesTheLock() throws Exception {
    try (SqlCatalog catalog = SqlCatalog.open(file(), gone -> {})) {
      Entry schema = catalog.ensure(Fixture.SCHEMA);
      Process stuck = start(Stuck.class);
      try {
        assertThat(stuck.inputReader(UTF_8).readLine()).isEqualTo("written");
        assertThat(catalog.load(Fixture.SCHEMA)).isEqualTo(schema);
      } finally {
        stuck.toHandle().destroyForcibly();
        stuck.waitFor();
      }
      assertThat(Fixture.set(catalog, Fixture.SCHEMA, "v").revision())
          .isEqualTo(new Revision(schema.revision().id(), 2));
      Replay.check(catalog, "jdbc:sqlite:" + file().toUri());
    }
  }
}
