package dev.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
  private static final int NAMES = 1_000;

  @TempDir Path folder;

  private final Storage storage = new Storage();

  /** Tries for every name once told to start, and prints how many it won. */
  public static final class Racer {
    public static void main(String[] arguments) throws IOException {
      System.out.println("ready");
      System.in.read();
      int wins = 0;
      for (int name = 0; name < NAMES; name++) {
        wins +=
            new Storage().putIfAbsent(new Location(arguments[0] + "/" + name), new byte[] {1})
                ? 1
                : 0;
      }
      System.out.println(wins);
    }
  }

  @Test
  void ofRacingProcessesExactlyOneWinsEachName() throws Exception {
    ProcessBuilder racer =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Racer.class.getName(),
            folder.toString());
    List<Process> racers = List.of(racer.start(), racer.start());
    for (Process process : racers) {
      assertThat(process.inputReader().readLine()).isEqualTo("ready");
    }
    for (Process process : racers) {
      process.getOutputStream().close();
    }
    int wins = 0;
    for (Process process : racers) {
      wins += Integer.parseInt(process.inputReader().readLine());
    }
    assertThat(wins).isEqualTo(NAMES);
    assertThat(storage.list(Location.of(folder))).hasSize(NAMES);
  }

  @Test
  void replacingAFileDropsItsStaleChecksum() throws IOException {
    Path checksum = Files.writeString(folder.resolve(".hint.crc"), "old");
    storage.put(Location.of(folder.resolve("hint")), new byte[] {2});
    assertThat(checksum).doesNotExist();
  }

  @Test
  void hadoopsViewNeverReplacesAFileByRename() throws IOException {
    Files.writeString(folder.resolve("a"), "new");
    Files.writeString(folder.resolve("b"), "committed");
    var root = new org.apache.hadoop.fs.Path(folder.toUri());
    assertThat(
            root.getFileSystem(storage.hadoop())
                .rename(
                    new org.apache.hadoop.fs.Path(root, "a"),
                    new org.apache.hadoop.fs.Path(root, "b")))
        .isFalse();
    assertThat(folder.resolve("b")).hasContent("committed");
  }

  @Test
  void aLockExcludesItsOwnProcessUntilItIsClosed() {
    Location file = Location.of(folder.resolve("locks/one"));
    ProcessLock held = ProcessLock.acquire(file, Duration.ZERO);
    assertThat(ProcessLock.tryAcquire(file)).isEmpty();
    held.close();
    ProcessLock.tryAcquire(file).orElseThrow().close();
  }
}
