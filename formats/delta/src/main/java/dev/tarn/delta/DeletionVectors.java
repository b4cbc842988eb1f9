package dev.tarn.delta;

import dev.tarn.core.Location;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.zip.CRC32;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/** Reads deletion vectors, and refuses one that disagrees with itself or with the log. */
final class DeletionVectors {
  private static final int PORTABLE = 1681511377;

  /** The first releases wrote this form, and some still do for a vector inside the log. */
  private static final int NATIVE = 1681511376;

  private DeletionVectors() {}

  /** The deleted positions of a file; none when it has no vector. */
  static BitSet read(DeltaLog log, LiveFile file) throws IOException {
    if (file.key().vector().isEmpty()) {
      return new BitSet();
    }
    DeletionVectorDescriptor vector = file.key().vector().get();
    try {
      BitSet deleted =
          positions(
              vector.isInline() ? ByteBuffer.wrap(vector.inlineData()) : stored(log, file.key()));
      if (deleted.cardinality() != vector.getCardinality()
          || deleted.length() > file.file().rows()) {
        throw new IOException("it does not hold the rows that the log counts");
      }
      return deleted;
    } catch (IOException | java.nio.BufferUnderflowException | IndexOutOfBoundsException e) {
      throw new IOException(
          "the deletion vector of "
              + file.file().location()
              + " cannot be read ("
              + e.getMessage()
              + ")");
    }
  }

  /** In its file, a vector stands between its length and its checksum. */
  private static ByteBuffer stored(DeltaLog log, FileKey key) throws IOException {
    DeletionVectorDescriptor vector = key.vector().orElseThrow();
    int size = vector.getSizeInBytes();
    Location file = key.vectorFile(log.table()).orElseThrow();
    ByteBuffer framed =
        ByteBuffer.wrap(
            log.storage()
                .store()
                .read(file, vector.getOffset().orElse(0), size + 2 * Integer.BYTES));
    ByteBuffer bitmap = framed.slice(Integer.BYTES, size);
    CRC32 checksum = new CRC32();
    checksum.update(bitmap.duplicate());
    if (framed.getInt(0) != size
        || framed.getInt(Integer.BYTES + size) != (int) checksum.getValue()) {
      throw new IOException("its checksum is wrong");
    }
    return bitmap;
  }

  /** A vector is a 32-bit bitmap for each 2^32 positions, of which a file fills only the first. */
  static BitSet positions(ByteBuffer bytes) throws IOException {
    int form = bytes.order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (form != PORTABLE && form != NATIVE) {
      throw new IOException("its form is unknown");
    }
    long bitmaps = form == PORTABLE ? bytes.getLong() : bytes.getInt();
    if (bitmaps == 0) {
      return new BitSet();
    }
    int keyOrLength = bytes.getInt();
    RoaringBitmap bitmap = new RoaringBitmap();
    bitmap.deserialize(bytes.slice());
    if (bitmaps > 1
        || (form == PORTABLE && keyOrLength != 0)
        || (!bitmap.isEmpty() && bitmap.last() < 0)) {
      throw new IOException("it names rows past the first 2,147,483,647");
    }
    return bitmap.isEmpty() ? new BitSet() : BitSetUtil.bitsetOf(bitmap);
  }
}
