package dev.tarn.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.zip.CRC32;

/** A stretch of a local file, as the body of a request. It holds nothing open between reads. */
final class FilePart extends InputStream {
  private static final int BLOCK = 1 << 20;

  private final Path file;
  private final long end;
  private final ByteBuffer block;
  private long next;

  FilePart(Path file, long offset, long length) {
    this.file = file;
    this.next = offset;
    this.end = offset + length;
    this.block = ByteBuffer.allocate((int) Math.min(BLOCK, length)).limit(0);
  }

  /** A whole file's CRC-32, as S3 takes it. */
  static String crcOf(Path file) throws IOException {
    CRC32 crc = new CRC32();
    FilePart whole = new FilePart(file, 0, Files.size(file));
    while (whole.fill()) {
      crc.update(whole.block);
    }
    return Base64.getEncoder()
        .encodeToString(ByteBuffer.allocate(Integer.BYTES).putInt((int) crc.getValue()).array());
  }

  @Override
  public int read() throws IOException {
    return fill() ? block.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int offset, int count) throws IOException {
    if (!fill()) {
      return -1;
    }
    int some = Math.min(count, block.remaining());
    block.get(into, offset, some);
    return some;
  }

  private boolean fill() throws IOException {
    if (!block.hasRemaining() && next < end) {
      try (FileChannel channel = FileChannel.open(file)) {
        channel.read(block.clear().limit((int) Math.min(block.capacity(), end - next)), next);
      }
      next += block.flip().limit();
    }
    return block.hasRemaining();
  }
}
