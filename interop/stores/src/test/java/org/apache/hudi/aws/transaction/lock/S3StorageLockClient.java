package org.apache.hudi.aws.transaction.lock;

import dev.tarn.core.Location;
import dev.tarn.storage.Store;
import dev.tarn.storage.Stores;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Properties;
import org.apache.hudi.client.transaction.lock.StorageLockClient;
import org.apache.hudi.client.transaction.lock.models.LockGetResult;
import org.apache.hudi.client.transaction.lock.models.LockUpsertResult;
import org.apache.hudi.client.transaction.lock.models.StorageLockData;
import org.apache.hudi.client.transaction.lock.models.StorageLockFile;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;

/**
 * Stands in for the class of hudi-aws that Hudi loads by this name. It only carries bytes: the
 * file's place, its content and the rules for taking the lock are Hudi's own.
 */
public final class S3StorageLockClient implements StorageLockClient {
  private final Store store = Stores.standard();
  private final Location file;

  public S3StorageLockClient(String owner, String file, Properties settings) {
    this.file = Location.parse(file);
  }

  @Override
  public Pair<LockUpsertResult, Option<StorageLockFile>> tryUpsertLockFile(
      StorageLockData next, Option<StorageLockFile> seen) {
    byte[] content = StorageLockFile.toByteArray(next);
    try {
      boolean won =
          seen.isPresent()
              ? store.replace(file, content, seen.get().getVersionId())
              : store.putIfAbsent(file, content);
      return won
          ? Pair.of(LockUpsertResult.SUCCESS, readCurrentLockFile().getRight())
          : Pair.of(LockUpsertResult.ACQUIRED_BY_OTHERS, Option.empty());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Pair<LockGetResult, Option<StorageLockFile>> readCurrentLockFile() {
    try {
      Optional<StorageLockFile> lock =
          store
              .readTagged(file)
              .map(
                  found ->
                      StorageLockFile.createFromStream(
                          new ByteArrayInputStream(found.content()), found.tag()));
      return Pair.of(
          lock.isPresent() ? LockGetResult.SUCCESS : LockGetResult.NOT_EXISTS,
          Option.fromJavaOptional(lock));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Hudi looks here for its audit settings, of which there are none. */
  @Override
  public Option<String> readObject(String path, boolean checkExistsFirst) {
    return Option.empty();
  }

  @Override
  public boolean writeObject(String path, String content) {
    return false;
  }

  @Override
  public void close() {}
}
