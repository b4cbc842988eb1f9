package dev.tarn.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.storage.Lock;
import dev.tarn.storage.SeekableFile;
import dev.tarn.storage.Storage;
import dev.tarn.storage.StoreOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What every remote store must do, against a real server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class StoreContract {
  @TempDir Path scratch;

  final Storage storage = new Storage();

  /** A place on the server. */
  abstract Location at(String path);

  /** Makes many empty files or folders, more quickly than one request after another. */
  abstract void fill(Location folder, List<String> names) throws IOException;

  /**
   * Where the server takes the next conditional write and its reply is lost, and how to go there.
   */
  abstract Route losingOneReply(StoreOptions options) throws IOException;

  record Route(Storage storage, Location folder) {}

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  static void assertFails(ErrorCode code, ThrowingCallable action, String... words) {
    assertThatThrownBy(action)
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
        .hasMessageContainingAll(words);
  }

  @Test
  void namesStayAsTheyAre() throws IOException {
    List<String> names = List.of("a b", "a%20b", "a&op=DELETE", "a+b", "a;b", "q?x#y", "é=%2F");
    for (String name : names) {
      assertThat(storage.putIfAbsent(at("names/" + name + "/" + name), bytes(name))).isTrue();
    }
    assertThat(storage.list(at("names"))).isEqualTo(names);
    for (Storage.Entry file : storage.walk(at("names"))) {
      assertThat(storage.read(file.location())).isEqualTo(bytes(file.location().name()));
    }
    assertThat(storage.walk(at("names"))).hasSameSizeAs(names);
    assertThat(storage.exists(at("name"))).isFalse();
    assertThat(storage.stat(at("names")).orElseThrow().folder()).isTrue();
    assertThatThrownBy(() -> storage.read(at("names/none")))
        .isInstanceOf(NoSuchFileException.class);
    storage.deleteTree(at("names"));
    assertThat(storage.walk(at("names"))).isEmpty();
  }

  @Test
  void aFileIsReadBackWholeAndInParts() throws IOException {
    byte[] content = new byte[3_000_001];
    Random random = new Random(4);
    random.nextBytes(content);
    storage.upload(Files.write(scratch.resolve("up"), content), at("large"));
    storage.download(at("large"), scratch.resolve("down"));
    assertThat(Files.readAllBytes(scratch.resolve("down"))).isEqualTo(content);
    SeekableFile file = storage.open(at("large"));
    for (int read = 0; read < 10; read++) {
      int from = random.nextInt(content.length);
      int to = Math.min(content.length, from + random.nextInt(900_000));
      file.seek(from);
      assertThat(file.readNBytes(to - from)).isEqualTo(Arrays.copyOfRange(content, from, to));
    }
  }

  @Test
  void aListingGoesPastItsFirstPage() throws IOException {
    List<String> names = IntStream.range(1_000, 2_005).mapToObj(Integer::toString).toList();
    fill(at("many"), names);
    assertThat(storage.list(at("many"))).isEqualTo(names);
  }

  @Test
  void ofRacingWritersExactlyOneWins() {
    for (int name = 0; name < 15; name++) {
      Location file = at("race/" + name);
      List<Boolean> wins = Parallel.map(List.of(1, 2, 3, 4), 4, racer -> wins(file));
      assertThat(wins).containsOnlyOnce(true);
    }
    assertThat(storage.list(at("race"))).hasSize(15);
  }

  private boolean wins(Location file) {
    try {
      return storage.putIfAbsent(file, bytes("the same"));
    } catch (IOException e) {
      throw new java.io.UncheckedIOException(e);
    }
  }

  @Test
  void aWriterWhoseReplyIsLostStillKnowsWhoWon() throws IOException {
    for (int retries : List.of(0, 1)) {
      Route first = losingOneReply(new StoreOptions().retries(retries));
      assertThat(first.storage().putIfAbsent(first.folder().resolve("lost" + retries), bytes("a")))
          .isTrue();
      Route second = losingOneReply(new StoreOptions().retries(retries));
      assertThat(
              second.storage().putIfAbsent(second.folder().resolve("lost" + retries), bytes("b")))
          .isFalse();
    }
  }

  @Test
  void aLockHasOneHolderAtATime() {
    AtomicInteger holders = new AtomicInteger();
    List<Integer> seen =
        Parallel.map(
            IntStream.range(0, 8).boxed().toList(),
            4,
            turn -> {
              try (Lock lock = storage.lock(at("locks/one"), Duration.ofMinutes(2))) {
                holders.incrementAndGet();
                lock.requireHeld();
                assertThat(storage.tryLock(at("locks/one"))).isEmpty();
                return holders.getAndDecrement();
              }
            });
    assertThat(seen).containsOnly(1);
  }
}
