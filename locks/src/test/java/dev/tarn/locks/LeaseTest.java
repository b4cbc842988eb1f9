package dev.tarn.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class LeaseTest {
  private static final Clock NOW = Clock.fixed(Instant.ofEpochSecond(1000), ZoneOffset.UTC);

  private final Folder folder = new Folder();

  private static class Folder extends NumberedFiles {
    final Map<String, String> files = new ConcurrentHashMap<>();
    Runnable beforePut = () -> {};
    boolean losesReplies;

    @Override
    protected synchronized List<String> list() {
      return List.copyOf(files.keySet());
    }

    @Override
    protected Optional<String> get(String name) {
      return Optional.ofNullable(files.get(name));
    }

    @Override
    protected synchronized void putIfAbsent(String name, String text) throws IOException {
      Runnable rival = beforePut;
      beforePut = () -> {};
      rival.run();
      files.putIfAbsent(name, text);
      if (losesReplies) {
        throw new IOException("no reply");
      }
    }

    @Override
    protected synchronized void delete(String name) {
      files.remove(name);
    }
  }

  private Optional<Hold> tryAfter(int seconds) {
    try {
      return Lease.tryAcquire(folder, Clock.offset(NOW, Duration.ofSeconds(seconds)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aSilentHolderLosesTheLeaseAndCannotFreeItsSuccessor() throws IOException {
    Hold silent = tryAfter(0).orElseThrow();
    assertThat(tryAfter(40)).isEmpty();
    try (Hold next = tryAfter(41).orElseThrow()) {
      assertThatThrownBy(silent::confirm).hasMessageContaining("ran out");
      silent.close();
      assertThat(tryAfter(42)).isEmpty();
      next.confirm();
      assertThat(tryAfter(300)).isEmpty();
    }
    tryAfter(42).orElseThrow().close();
    assertThat(folder.files).hasSizeLessThan(3);
  }

  @Test
  void aSlowWriterGainsNothingByAFreedNumber() throws IOException {
    List<Hold> rivals = new ArrayList<>();
    folder.beforePut =
        () -> {
          rivals.add(tryAfter(0).orElseThrow());
          rivals.add(tryAfter(100).orElseThrow());
          assertThat(folder.files).containsOnlyKeys("2");
        };
    assertThat(tryAfter(0)).isEmpty();
    rivals.get(1).confirm();
    for (Hold rival : rivals) {
      rival.close();
    }
  }

  @Test
  void anAbandonedLeaseRunsOutBeforeTheNextBegins() throws IOException {
    Hold hold = tryAfter(0).orElseThrow();
    hold.confirm();
    hold.abandon();
    assertThat(tryAfter(40)).isEmpty();
    tryAfter(41).orElseThrow().close();
  }

  @Test
  void aLostReplyStillGivesTheLease() throws IOException {
    folder.losesReplies = true;
    try (Hold hold = tryAfter(0).orElseThrow()) {
      hold.confirm();
      folder.losesReplies = false;
      assertThat(tryAfter(0)).isEmpty();
    }
  }

  @Test
  void aLockFileThatMakesNoSenseIsNotTakenOver() {
    folder.files.put("1", "{\"expired\":fal");
    assertThatThrownBy(() -> tryAfter(0)).hasMessageContaining("Stop the table's writers");
  }

  @Test
  void racingThreadsHoldItOneAtATime() throws Exception {
    int[] count = {0};
    Callable<Boolean> step =
        () -> {
          try (Hold hold = Hold.await(() -> tryAfter(0), Duration.ofMinutes(1)).orElseThrow()) {
            int seen = count[0];
            hold.confirm();
            Thread.yield();
            count[0] = seen + 1;
            return true;
          }
        };
    ExecutorService threads = Executors.newFixedThreadPool(4);
    for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(200, step))) {
      done.get();
    }
    threads.shutdown();
    assertThat(count[0]).isEqualTo(200);
  }
}
