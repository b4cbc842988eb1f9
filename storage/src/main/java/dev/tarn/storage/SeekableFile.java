package dev.tarn.storage;

import dev.tarn.core.Location;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** Reads a file at any position, a block at a time. It holds nothing open between reads. */
public final class SeekableFile extends InputStream {
  private static final int LOCAL_BLOCK = 64 << 10;
  private static final int REMOTE_BLOCK = 512 << 10;
  private static final int LARGEST_BLOCK = 8 << 20;

  private final Store store;
  private final Location file;
  private final long length;
  private byte[] block = new byte[0];
  private long blockStart;
  private long position;

  SeekableFile(Store store, Location file, long length) {
    this.store = store;
    this.file = file;
    this.length = length;
  }

  public long length() {
    return length;
  }

  public long position() {
    return position;
  }

  public void seek(long target) throws IOException {
    if (target < 0 || target > length) {
      throw new EOFException(file + " has no byte " + target);
    }
    position = target;
  }

  @Override
  public int read() throws IOException {
    return fill(1) ? block[(int) (position++ - blockStart)] & 0xff : -1;
  }

  /** Gives all that is asked for, unless the file ends first. */
  @Override
  public int read(byte[] into, int offset, int count) throws IOException {
    int done = 0;
    while (done < count && fill(count - done)) {
      int from = (int) (position - blockStart);
      int some = Math.min(count - done, block.length - from);
      System.arraycopy(block, from, into, offset + done, some);
      position += some;
      done += some;
    }
    return done == 0 && count > 0 ? -1 : done;
  }

  @Override
  public long skip(long count) {
    long skipped = Math.max(0, Math.min(count, length - position));
    position += skipped;
    return skipped;
  }

  @Override
  public int available() {
    return (int) Math.min(Integer.MAX_VALUE, length - position);
  }

  private boolean fill(int wanted) throws IOException {
    if (position >= length) {
      return false;
    }
    long end = blockStart + block.length;
    if (position < blockStart || position >= end) {
      int least = file.isLocal() ? LOCAL_BLOCK : REMOTE_BLOCK;
      int ahead = position == end ? 2 * block.length : 0;
      int size = Math.min(LARGEST_BLOCK, Math.max(least, Math.max(wanted, ahead)));
      // A block at the end reaches back, as footers are read backwards.
      long start = Math.max(0, Math.min(position, length - least));
      int count = (int) Math.min(size, length - start);
      block = store.read(file, start, count);
      blockStart = start;
      if (block.length < count) {
        throw new EOFException(file + " is shorter than " + length + " bytes");
      }
    }
    return true;
  }
}
