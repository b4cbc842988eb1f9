package dev.tarn.servers;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.blobstore.ForwardingBlobStore;
import org.gaul.s3proxy.blobstore.domain.Blob;
import org.gaul.s3proxy.blobstore.domain.PageSet;
import org.gaul.s3proxy.blobstore.domain.StorageMetadata;
import org.gaul.s3proxy.blobstore.options.ListContainerOptions;
import org.gaul.s3proxy.blobstore.options.PutOptions;

/**
 * Keeps listings and writes apart. S3Proxy ends a listing early, without a word, when a file goes
 * from the folder meanwhile, as each write's draft does. S3 itself lists every object that stays.
 */
final class WholeListings extends ForwardingBlobStore {
  private final ReadWriteLock turns = new ReentrantReadWriteLock();

  WholeListings(BlobStore objects) {
    super(objects);
  }

  @Override
  public PageSet<? extends StorageMetadata> list(String bucket, ListContainerOptions options) {
    return holding(turns.writeLock(), () -> super.list(bucket, options));
  }

  @Override
  public String putBlob(String bucket, Blob object, PutOptions options) {
    return holding(turns.readLock(), () -> super.putBlob(bucket, object, options));
  }

  @Override
  public void removeBlob(String bucket, String key) {
    Lock lock = turns.readLock();
    lock.lock();
    try {
      super.removeBlob(bucket, key);
    } finally {
      lock.unlock();
    }
  }

  private static <T> T holding(Lock lock, Supplier<T> call) {
    lock.lock();
    try {
      return call.get();
    } finally {
      lock.unlock();
    }
  }
}
