package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.LoadOptions;
import dev.tarn.LoadResult;
import dev.tarn.OptimizeOptions;
import dev.tarn.Rows;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What only separate processes can show. */
class ProcessTest {
  @TempDir Path folder;

  private final Tarn tarn = Tarn.open();

  private String table() {
    return folder.resolve("t").toString();
  }

  private Process start(List<String> before, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(before);
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectErrorStream(true).start();
  }

  private static void assertSucceeds(Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  private String rows(int from, int to) throws IOException {
    String lines =
        IntStream.range(from, to)
            .mapToObj(id -> id + "," + new UUID(id * 0x9E3779B97F4A7C15L, id))
            .collect(joining("\n", "id,noise\n", "\n"));
    return Files.writeString(folder.resolve(from + "-" + to + ".csv"), lines).toString();
  }

  private LoadResult load(Format format, String file, LoadOptions options) {
    return tarn.load(
        table(),
        List.of(Input.path(file)),
        options.table(new TableOptions().format(format).targetFileSize(ByteSize.parse("16KB"))));
  }

  private String census() {
    try (Rows rows =
        tarn.table(table()).query("SELECT count(*), count(DISTINCT id), count(noise) FROM t")) {
      return rows.toList().get(0).stream().distinct().map(String::valueOf).collect(joining(" vs "));
    }
  }

  @Test
  void aNameNeedsNoSetUpAndAPathLoadsNoCatalog() throws Exception {
    Path home = folder.resolve("home");
    Path classes = folder.resolve("classes.log");
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    List<String> environment =
        List.of(
            "env",
            "-u",
            "TARN_CATALOG",
            "TARN_HOME=" + home,
            "JAVA_TOOL_OPTIONS=-Djava.io.tmpdir="
                + temporary
                + " -Xlog:class+load:file="
                + classes);
    assertSucceeds(start(environment, "load", table(), rows(0, 3)));
    assertThat(Files.readAllLines(classes))
        .isNotEmpty()
        .noneMatch(line -> line.contains(" dev.tarn.catalog."));
    assertThat(home.resolve("catalog.db")).doesNotExist();

    assertSucceeds(start(environment, "load", "sales.orders", rows(0, 3)));
    assertThat(tarn.withHome(home).table("sales.orders").location().toPath()).startsWith(home);
    assertThat(temporary).isDirectoryNotContaining("glob:**sqlite*");
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void eightAppendersBesideAnOptimizeLoseAndDoubleNothing(Format format) throws Exception {
    List<Process> appenders = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      appenders.add(
          start(List.of(), "load", table(), rows(i * 100, i * 100 + 100), "--format", format.id()));
    }
    int rewrites = 0;
    while (appenders.stream().anyMatch(Process::isAlive)) {
      if (tarn.exists(table())) {
        rewrites += tarn.table(table()).optimize(new OptimizeOptions().rewriteAll()).commits();
      } else {
        appenders.get(0).waitFor(20, TimeUnit.MILLISECONDS);
      }
    }
    for (Process appender : appenders) {
      assertSucceeds(appender);
    }
    assertThat(census()).as("after %d rewrites", rewrites).isEqualTo("800");
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void aKilledLoadLeavesTheOldVersionOrTheNew(Format format) throws Exception {
    load(format, rows(0, 5_000), new LoadOptions());
    // Killed as the first data file appears, and then as the format's metadata starts to change.
    List<Predicate<String>> moments =
        List.of(
            name -> name.endsWith(".parquet"),
            name -> name.matches(".*(\\.tmp|\\.avro|\\.json|\\.deltacommit.*)"));
    int count = 5_000;
    for (Predicate<String> moment : moments) {
      String file = rows(count, count + 5_000);
      Set<Location> before = new HashSet<>(listing(moment));
      Process process = start(List.of(), "load", table(), file, "--batch-id", file);
      while (process.isAlive() && before.containsAll(listing(moment))) {
        Thread.onSpinWait();
      }
      process.destroyForcibly().waitFor();
      assertThat(census()).isIn(String.valueOf(count), String.valueOf(count + 5_000));
      load(format, file, new LoadOptions().batchId(file));
      count += 5_000;
      assertThat(census()).isEqualTo(String.valueOf(count));
    }
    tarn.table(table()).vacuum(Duration.ZERO);
    assertThat(listing(name -> name.endsWith(".parquet") && !name.contains("checkpoint")))
        .hasSize(tarn.table(table()).describe().files());
  }

  private List<Location> listing(Predicate<String> name) {
    return new Storage()
        .walk(Location.parse(table())).stream()
            .map(Storage.Entry::location)
            .filter(file -> name.test(file.name()))
            .toList();
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void aFullDiskGivesAClearErrorAndAnIntactTable(Format format) throws Exception {
    Path disk = Files.createDirectory(folder.resolve("disk"));
    // A mount namespace of its own gives the process a small disk that goes when it ends.
    List<String> small = List.of("unshare", "--map-root-user", "--mount", "sh", "-c");
    String mount = "mount -t tmpfs -o size=600k none \"$DISK\"";
    Assumptions.assumeTrue(
        canRun(small, mount.replace("$DISK", disk.toString())),
        "skipped: a small disk cannot be mounted here");
    String script =
        (mount
                + " && \"$@\" load \"$DISK/t\" \"$FEW\" --format "
                + format.id()
                + " && { \"$@\" load \"$DISK/t\" \"$MANY\"; echo status $?; \"$@\" load \"$DISK/t\" \"$FEW\" && \"$@\" query \"$DISK/t\" 'select count(*) as n from t' --output csv; }")
            .replace("$DISK", disk.toString())
            .replace("$FEW", rows(0, 10))
            .replace("$MANY", rows(10, 100_000));
    Process process = start(Stream.concat(small.stream(), Stream.of(script, "sh")).toList());
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains("DISK_FULL", "status 1")
        .endsWith("n\n20\n");
  }

  @Test
  void servesOtherProcessesUntilItIsToldToStop() throws Exception {
    Path warehouse = folder.resolve("lake");
    Process server =
        start(
            List.of(
                "env", "TARN_WRITE_TOKEN=0123456789abcdef", "TARN_HOME=" + folder.resolve("home")),
            "serve",
            "--port",
            "0",
            "--warehouse",
            warehouse.toString());
    try {
      String address = server.inputReader().readLine().replaceFirst(".*(http\\S+).*", "$1");
      String[] load = {"load", "sales.orders", rows(0, 10), "--catalog", address};
      assertThat(start(List.of("env", "TARN_TOKEN=wrong"), load).waitFor()).isEqualTo(2);
      assertSucceeds(start(List.of("env", "TARN_TOKEN=0123456789abcdef"), load));
      server.destroy();
      assertThat(server.waitFor()).isZero();
    } finally {
      server.destroyForcibly();
    }
    Table table = tarn.withHome(folder.resolve("home")).table("sales.orders");
    assertThat(table.location().toPath()).startsWith(warehouse);
    assertThat(table.describe().rows()).isEqualTo(10);
  }

  private static boolean canRun(List<String> shell, String script) throws InterruptedException {
    try {
      return new ProcessBuilder(Stream.concat(shell.stream(), Stream.of(script)).toList())
              .start()
              .waitFor()
          == 0;
    } catch (IOException e) {
      return false;
    }
  }
}
