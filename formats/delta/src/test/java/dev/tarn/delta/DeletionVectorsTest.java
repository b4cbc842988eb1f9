package dev.tarn.delta;

import static dev.tarn.delta.TestTable.assertFails;
import static dev.tarn.delta.TestTable.field;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.format.Snapshot;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

class DeletionVectorsTest {
  private static final int ROWS = 200_000;

  private TestTable table;

  @BeforeEach
  void makeTable(@TempDir Path folder) {
    table =
        TestTable.foreign(
            folder,
            "'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':['deletionVectors'],'writerFeatures':['deletionVectors']",
            field("a", "long", ""),
            "",
            "");
  }

  @Test
  void vectorsOfEveryDensityAreReadFromTheLogAndFromFiles() throws IOException {
    Random random = new Random(4);
    for (int count : new int[] {0, 1, 300, 20_000}) {
      BitSet deleted = new BitSet();
      random.ints(count, 0, ROWS).forEach(deleted::set);
      deleted.set(70_000, 70_000 + count);
      byte[] bitmap = bitmap(deleted);
      assertThat(read("i", Base85Codec.encodeBytes(bitmap), bitmap.length, deleted.cardinality()))
          .isEqualTo(deleted);
      assertThat(read("p", store(framed(bitmap)), bitmap.length, deleted.cardinality()))
          .isEqualTo(deleted);
    }
  }

  @Test
  void aDamagedVectorIsNeverBelieved() throws IOException {
    byte[] bitmap = bitmap(BitSet.valueOf(new long[] {0b1011}));
    byte[] whole = framed(bitmap);
    List<byte[]> damaged = new ArrayList<>();
    for (int at = 1; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= 1;
      damaged.addAll(List.of(flipped, Arrays.copyOf(whole, at)));
    }
    for (byte[] content : damaged) {
      String file = store(content);
      assertFails(
          ErrorCode.TABLE_DAMAGED, "deletion vector", () -> read("p", file, bitmap.length, 3));
    }
    String file = store(whole);
    assertFails(ErrorCode.TABLE_DAMAGED, "the log counts", () -> read("p", file, bitmap.length, 4));
  }

  private static byte[] bitmap(BitSet deleted) {
    RoaringBitmap bitmap = RoaringBitmap.bitmapOf(deleted.stream().toArray());
    bitmap.runOptimize();
    ByteBuffer bytes =
        ByteBuffer.allocate(16 + bitmap.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
    bitmap.serialize(bytes.putInt(1681511377).putLong(1).putInt(0));
    return bytes.array();
  }

  private static byte[] framed(byte[] bitmap) {
    CRC32 checksum = new CRC32();
    checksum.update(bitmap);
    return ByteBuffer.allocate(9 + bitmap.length)
        .put((byte) 1)
        .putInt(bitmap.length)
        .put(bitmap)
        .putInt((int) checksum.getValue())
        .array();
  }

  private String store(byte[] content) throws IOException {
    Location file = table.location.resolve("vector.bin");
    TestTable.STORAGE.put(file, content);
    return file.address();
  }

  private BitSet read(String kind, String where, int size, int count) {
    TestTable.put(
        table.log.commit(1),
        """
        {"add":{"path":"x","partitionValues":{},"size":1,"modificationTime":1,"dataChange":true,\
        "stats":"{\\"numRecords\\":%d}","deletionVector":{"storageType":"%s","pathOrInlineDv":"%s",\
        "offset":%s,"sizeInBytes":%d,"cardinality":%d}}}
        """
            .formatted(ROWS, kind, where, kind.equals("i") ? "null" : "1", size, count));
    Snapshot snapshot = table.reread();
    return snapshot.factsOf(snapshot.files()).get(0).deleted();
  }
}
