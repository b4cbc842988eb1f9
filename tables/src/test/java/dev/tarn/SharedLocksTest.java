package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.locks.HudiLockProvider;
import dev.tarn.locks.IcebergLockManager;
import dev.tarn.locks.LockPaths;
import dev.tarn.storage.ForwardingStore;
import dev.tarn.storage.Lock;
import dev.tarn.storage.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.hudi.common.config.LockConfiguration;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.junit.jupiter.api.Test;

/**
 * On the local disk, the plug-ins for other engines take the very locks that Tarn commits under.
 */
class SharedLocksTest extends Lake {
  /** Appends, and asks the question at each publication of a file with that ending. */
  private List<Boolean> whileCommitting(String ending, Supplier<Boolean> question) {
    List<Boolean> answers = new ArrayList<>();
    Store watched =
        new ForwardingStore() {
          @Override
          protected Store delegate(Location file) {
            return tarn.storage().store();
          }

          @Override
          public boolean putIfAbsent(Location file, byte[] content) throws IOException {
            if (file.name().endsWith(ending)) {
              answers.add(question.get());
            }
            return super.putIfAbsent(file, content);
          }
        };
    tarn.withStore(watched).load(path(), csv("id", "2"), new LoadOptions());
    return answers;
  }

  private boolean isFree(String lock) {
    Optional<Lock> taken = tarn.storage().tryLock(Location.parse(path()).resolve(lock));
    taken.ifPresent(Lock::close);
    return taken.isPresent();
  }

  @Test
  void icebergsLockManager() {
    make(in(Format.ICEBERG), csv("id", "1"));
    assertThat(whileCommitting(".metadata.json", () -> isFree(LockPaths.COMMIT)))
        .containsExactly(false);
    String next = "file:" + path() + "/metadata/v3.metadata.json";
    try (IcebergLockManager manager = new IcebergLockManager()) {
      assertThat(manager.acquire(next, "draft")).isTrue();
      assertThat(isFree(LockPaths.COMMIT)).isFalse();
      manager.release(next, "draft");
      assertThat(isFree(LockPaths.COMMIT)).isTrue();
      assertThatThrownBy(() -> manager.acquire("s3a://lake/t/metadata/v3.metadata.json", "draft"))
          .hasMessageContaining("REST catalog");
    }
  }

  @Test
  void hudisLockProvider() throws IOException {
    make(in(Format.HUDI), csv("id", "1"));
    Properties settings = new Properties();
    settings.put("hoodie.base.path", path());
    try (HudiLockProvider provider =
        new HudiLockProvider(
            new LockConfiguration(settings),
            new HadoopStorageConfiguration(tarn.storage().hadoop()))) {
      assertThat(whileCommitting(".commit", () -> provider.tryLock(0, TimeUnit.SECONDS)))
          .containsExactly(false);
      assertThat(provider.tryLock(0, TimeUnit.SECONDS)).isTrue();
      CompletableFuture.runAsync(provider::close).join();
      assertThat(isFree(LockPaths.HUDI_ON_DISK)).as("free after another thread's close").isFalse();
    }
    assertThat(isFree(LockPaths.HUDI_ON_DISK)).isTrue();
  }
}
