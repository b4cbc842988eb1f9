package dev.tarn.hudi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.core.TimelineEntry;
import dev.tarn.format.DataFile;
import dev.tarn.format.Limitation;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableStore;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.avro.generic.GenericFixed;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtherEnginesTest {
  @TempDir static Path folder;

  @BeforeAll
  static void unpack() throws Exception {
    Path archive = Path.of(System.getProperty("tarn.shared", ""), "tables", "hudi.tar.gz");
    assumeTrue(Files.exists(archive), "there are no sample tables at " + archive);
    assertThat(
            new ProcessBuilder("tar", "xzf", archive.toString(), "-C", folder.toString())
                .start()
                .waitFor())
        .isZero();
  }

  @Test
  void decimalsThatAreStoredAsIntegersKeepTheirScale() {
    Snapshot snapshot =
        new TestTable(folder.resolve("hudi/mor_v6_nonpartitioned_rollback")).store.current();
    Path merged = folder.resolve("merged.parquet");

    snapshot.merge(snapshot.files().get(0), merged);

    assertThat(TestTable.rows(merged))
        .extracting(
            row ->
                new BigDecimal(new BigInteger(((GenericFixed) row.get("decimalField")).bytes()), 5)
                    .toString())
        .containsExactlyInAnyOrder("12345.67890", "67890.12345", "11111.22222");
  }

  @ParameterizedTest
  @CsvSource({
    "cow_v6_empty, 0",
    "cow_v6_nonpartitioned, 4",
    "cow_v6_simplekeygen_hivestyle_no_metafields, 4",
    "cow_v6_simplekeygen_nonhivestyle_overwritetable, 1",
    "cow_v8_complexkeygen_hivestyle, 4",
    "cow_v8_nonpartitioned, 4",
    "cow_v9_txns_complex_meta, 12",
    "mor_v8_trips_8i3u1d, 6",
    "mor_v9_txns_simple_meta, 12"
  })
  void theLiveRowsAreFound(String name, long expected) {
    TableStore store = new TestTable(folder.resolve("hudi").resolve(name)).store;
    Snapshot snapshot = store.current();
    long rows = 0;
    for (DataFile file : snapshot.files()) {
      if (file.pending().isEmpty()) {
        rows += file.rows();
      } else {
        Path merged = folder.resolve("merged.parquet");
        snapshot.merge(file, merged);
        rows += TestTable.rows(merged).size();
      }
    }

    assertThat(rows).isEqualTo(expected);
    assertThat(snapshot.limitations())
        .noneMatch(limitation -> limitation.blocks() == Limitation.Blocks.READING);
    assertThat(
            store.timeline().stream()
                .filter(TimelineEntry::isCompletedCommit)
                .map(TimelineEntry::id)
                .reduce((a, b) -> b))
        .isEqualTo(snapshot.version());
  }
}
