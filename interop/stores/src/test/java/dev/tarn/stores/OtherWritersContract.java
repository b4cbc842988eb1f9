package dev.tarn.stores;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.LoadOptions;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Location;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.locks.DeltaLogStore;
import dev.tarn.locks.HudiLockProvider;
import dev.tarn.servers.LoopbackServer;
import dev.tarn.storage.ForwardingStore;
import dev.tarn.storage.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.transaction.lock.StorageBasedLockProvider;
import org.apache.hudi.common.config.LockConfiguration;
import org.apache.hudi.common.lock.LockProvider;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.junit.jupiter.api.Test;

/** Tarn against the lock and log store that Spark would use. */
abstract class OtherWritersContract extends StoreContract {
  private static void load(Tarn tarn, Location table, Format format) {
    tarn.load(
        table.path(),
        List.of(Input.stream("rows.csv", new ByteArrayInputStream(bytes("id\n1\n")))),
        new LoadOptions().table(new TableOptions().format(format)));
  }

  private boolean isS3() {
    return at("").scheme() == Location.Scheme.S3;
  }

  private Configuration hadoop() {
    Configuration settings = new Configuration();
    if (isS3()) {
      settings.set("fs.s3a.endpoint", requireNonNull(System.getProperty("aws.endpointUrlS3")));
      settings.set("fs.s3a.endpoint.region", "us-east-1");
      settings.set("fs.s3a.path.style.access", "true");
      settings.set("fs.s3a.input.stream.type", "classic");
      settings.set("fs.s3a.access.key", LoopbackServer.ACCESS_KEY);
      settings.set("fs.s3a.secret.key", LoopbackServer.SECRET_KEY);
    }
    return settings;
  }

  private LockProvider<?> hudisLock(Location table) throws IOException {
    Properties settings = new Properties();
    settings.put("hoodie.base.path", table.path());
    LockConfiguration lock = new LockConfiguration(settings);
    HadoopStorageConfiguration files = new HadoopStorageConfiguration(hadoop());
    return isS3() ? new StorageBasedLockProvider(lock, files) : new HudiLockProvider(lock, files);
  }

  private static boolean tryLock(LockProvider<?> lock) {
    try {
      return lock.tryLock(200, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Test
  void tarnAndHudisWritersExcludeEachOther() throws Exception {
    Location table = at("shared-hudi");
    load(Tarn.open(), table, Format.HUDI);
    List<TimelineEntry> before = Tarn.open().table(table.path()).timeline();
    CountDownLatch waiting = new CountDownLatch(8);
    List<Boolean> takenDuringCommit = new ArrayList<>();
    try (LockProvider<?> other = hudisLock(table)) {
      Store watched =
          new ForwardingStore() {
            @Override
            protected Store delegate(Location file) {
              if (file.path().matches(".*/(table_lock.json|lease)")) {
                waiting.countDown();
              }
              return storage.store();
            }

            @Override
            public boolean putIfAbsent(Location file, byte[] content) throws IOException {
              if (file.name().endsWith(".commit")) {
                takenDuringCommit.add(tryLock(other));
              }
              return super.putIfAbsent(file, content);
            }
          };
      assertThat(tryLock(other)).isTrue();
      CompletableFuture<?> tarn =
          CompletableFuture.runAsync(
              () -> load(Tarn.open().withStore(watched), table, Format.HUDI));
      assertThat(waiting.await(1, TimeUnit.MINUTES)).isTrue();
      assertThat(Tarn.open().table(table.path()).timeline()).isEqualTo(before);
      other.unlock();
      tarn.join();
      assertThat(takenDuringCommit).containsExactly(false);
      assertThat(tryLock(other)).isTrue();
    }
    assertThat(Tarn.open().table(table.path()).describe().rows()).isEqualTo(2);
  }

  @Test
  void theDeltaLogStoreNeverReplacesTarnsCommit() throws IOException {
    Location table = at("shared-delta");
    load(Tarn.open(), table, Format.DELTA);
    Configuration settings = hadoop();
    DeltaLogStore store = new DeltaLogStore(settings);
    String log = table.path().replace("s3://", "s3a://") + "/_delta_log/%020d.json";
    List<String> commit = List.of("{\"txn\":{\"appId\":\"other\",\"version\":1}}");
    assertThatThrownBy(
            () ->
                store.write(
                    new org.apache.hadoop.fs.Path(log.formatted(0)),
                    commit.iterator(),
                    false,
                    settings))
        .isInstanceOf(FileAlreadyExistsException.class);
    store.write(
        new org.apache.hadoop.fs.Path(log.formatted(1)), commit.iterator(), false, settings);
    load(Tarn.open(), table, Format.DELTA);
    Table after = Tarn.open().table(table.path());
    assertThat(after.version()).contains(new Version("2"));
    assertThat(after.describe().rows()).isEqualTo(2);
  }
}
