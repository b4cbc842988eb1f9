package dev.tarn.locks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeltaLogStoreTest {
  private static final int VERSIONS = 400;

  /** Tries for every version, once told to start, and prints those that it won. */
  public static void main(String[] args) throws IOException {
    Configuration settings = new Configuration();
    DeltaLogStore store = new DeltaLogStore(settings);
    store.resolvePathOnPhysicalStorage(new org.apache.hadoop.fs.Path(args[0]), settings);
    System.out.println("ready");
    System.in.readAllBytes();
    for (int version = 0; version < VERSIONS; version++) {
      try {
        store.write(
            new org.apache.hadoop.fs.Path(args[0], version + ".json"),
            List.of(args[1], "é").iterator(),
            false,
            settings);
        System.out.println(version);
      } catch (FileAlreadyExistsException e) {
        // The other process won it.
      }
    }
  }

  @Test
  void ofRacingProcessesOneWinsEachVersion(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("a b%20c");
    List<Process> writers = new ArrayList<>();
    for (String name : List.of("0", "1")) {
      writers.add(
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  System.getProperty("java.class.path"),
                  getClass().getName(),
                  log.toString(),
                  name)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start());
    }
    List<BufferedReader> outputs = new ArrayList<>();
    for (Process writer : writers) {
      BufferedReader output =
          new BufferedReader(new InputStreamReader(writer.getInputStream(), UTF_8));
      assertThat(output.readLine()).isEqualTo("ready");
      outputs.add(output);
    }
    for (Process writer : writers) {
      writer.getOutputStream().close();
    }
    int wins = 0;
    for (int i = 0; i < writers.size(); i++) {
      for (String version : outputs.get(i).lines().toArray(String[]::new)) {
        assertThat(Files.readString(log.resolve(version + ".json"))).isEqualTo(i + "\né\n");
        wins++;
      }
      assertThat(writers.get(i).waitFor()).isZero();
    }
    assertThat(wins).isEqualTo(VERSIONS);
    assertThat(log.toFile().list()).hasSize(VERSIONS);
  }
}
