package dev.tarn.iceberg;

import static dev.tarn.iceberg.Fixture.FORMAT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import dev.tarn.format.Change;
import dev.tarn.format.DataFile;
import dev.tarn.format.Limitation;
import dev.tarn.format.Limitation.Blocks;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableStore;
import dev.tarn.format.Transaction;
import dev.tarn.schema.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtherEnginesTest {
  @TempDir static Path corpus;
  @TempDir Path folder;

  private static List<Blocks> blocks(TableStore store) {
    return store.current().limitations().stream().map(Limitation::blocks).toList();
  }

  private static void assertUntouchable(TableStore store, String why) {
    Snapshot base = store.current();
    assertThatThrownBy(() -> store.begin(base, Operation.APPEND, List.of()))
        .hasMessageContaining(why);
    assertThatThrownBy(() -> store.alter(base, base.definition())).hasMessageContaining(why);
    assertThatThrownBy(() -> store.planExpiry(Instant.now())).hasMessageContaining(why);
  }

  @Test
  void movedTableIsReadInItsOwnFolderAndNeverChanged() throws IOException {
    new Fixture(folder.resolve("old"), "id int").append("a");
    Path moved = Files.move(folder.resolve("old"), folder.resolve("new"));
    new Fixture(folder.resolve("old"), "other int").append("b");
    TableStore store = FORMAT.open(Location.of(moved));

    assertThat(store.current().files().get(0).location().path()).startsWith(moved + "/data/");
    assertUntouchable(store, "copied or moved");
  }

  @Test
  void tableBehindALinkIsWrittenUnderItsOwnPath() throws IOException {
    Fixture table = new Fixture(folder.resolve("real"), "id int");
    Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("real"));
    TableStore linked = FORMAT.open(Location.of(link));
    Transaction transaction = linked.begin(linked.current(), Operation.APPEND, List.of());
    Change change = Fixture.adding(transaction, List.of(), "a");
    transaction.commit(linked.current(), change);

    assertThat(linked.planExpiry(Instant.now()).needs(change.added().get(0).location())).isTrue();
    Files.delete(link);
    assertThat(table.planned(Expressions.alwaysTrue()).get(0).location())
        .startsWith(folder + "/real/data/");
  }

  @Test
  void tableThatACatalogTookOverIsNeverChanged() throws IOException {
    Fixture table = new Fixture(folder, "id int");
    Files.copy(
        folder.resolve("metadata/v1.metadata.json"),
        folder.resolve("metadata/00000-" + new UUID(1, 2) + ".metadata.json"));

    assertUntouchable(table.store, "a catalog");
  }

  @Test
  void metadataFileWithoutANumberCountsIfItIsTheNewestAndNoHintSaysOtherwise() throws IOException {
    Fixture table = new Fixture(folder, "id int");
    table.append("a");
    Files.copy(
        folder.resolve("metadata/v2.metadata.json"),
        folder.resolve("metadata/backup.metadata.json"));
    Version newest = table.append("b");
    Files.move(
        folder.resolve("metadata/v3.metadata.json"),
        folder.resolve("metadata/vfinal.metadata.json"));
    assertThat(table.files()).hasSize(1);

    Files.writeString(folder.resolve("metadata/version-hint.text"), "final\n");
    assertThat(table.store.current().version()).contains(newest);
    Files.delete(folder.resolve("metadata/version-hint.text"));
    assertThat(table.store.current().version()).contains(newest);
    assertUntouchable(table.store, "a catalog");
  }

  @Test
  void fileInAnotherStoreIsCountedButNotFollowed() {
    Fixture table = new Fixture(folder, "id int");
    table
        .outside()
        .newAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath("s3://bucket/a.parquet")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();

    assertThat(table.files())
        .singleElement()
        .matches(file -> table.location.contains(file.location()));
    assertThat(blocks(table.store)).containsExactly(Blocks.READING);
  }

  @Test
  void fixedPartitionValuesAreReadInBothEncodings() throws IOException {
    Fixture table = new Fixture(folder, "id int, f fixed(2)");
    table.outside().updateSpec().addField("f").commit();
    org.apache.iceberg.Table outside = table.outside();
    outside
        .newAppend()
        .appendFile(
            DataFiles.builder(outside.spec())
                .withPath(folder + "/data/a.parquet")
                .withPartitionPath("f=ab")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();
    Value value = new Value.Bytes("6162");
    assertThat(table.files().get(0).partition().entries().get(0).value()).isEqualTo(value);
    assertUntouchable(table.store, "type fixed");

    toPlainAvro(Path.of(outside.currentSnapshot().allManifests(outside.io()).get(0).path()));
    assertThat(
            FORMAT
                .open(table.location)
                .current()
                .files()
                .get(0)
                .partition()
                .entries()
                .get(0)
                .value())
        .isEqualTo(value);
  }

  /** Writes a manifest again as Avro prescribes, with no length before a fixed value. */
  private static void toPlainAvro(Path manifest) throws IOException {
    try (DataFileStream<GenericRecord> in =
            new DataFileStream<>(
                new ByteArrayInputStream(Files.readAllBytes(manifest)),
                new GenericDatumReader<>());
        DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      in.getMetaKeys().stream()
          .filter(key -> !DataFileWriter.isReservedMeta(key))
          .forEach(key -> out.setMeta(key, in.getMeta(key)));
      out.create(in.getSchema(), manifest.toFile());
      // One character a byte; 4 is Avro's form of the length 2.
      String entry = ISO_8859_1.decode(in.nextBlock()).toString();
      out.appendEncoded(ISO_8859_1.encode(entry.replaceFirst("\4ab", "ab")));
    }
  }

  @Test
  void unknownTransformIsDescribed() throws IOException {
    Fixture table = new Fixture(folder, Fixture.definition("id int", "bucket(4, id)"));
    Path file = folder.resolve("metadata/v1.metadata.json");
    Files.writeString(
        folder.resolve("metadata/v2.metadata.json"),
        Files.readString(file).replace("bucket[4]", "geohash"));

    assertUntouchable(table.store, "geohash(id)");
  }

  @Test
  void laterChangesBecomeLimitations() {
    Fixture table = new Fixture(folder, "id int");
    table.outside().updateProperties().set("format-version", "3").commit();
    table.append("a");
    assertThat(blocks(table.store)).isEmpty();
    assertThat(table.store.current().lineage()).isPresent();

    table.outside().replaceSortOrder().asc(Expressions.bucket("id", 4)).commit();
    assertThat(blocks(table.store)).containsExactly(Blocks.REMOVING_FILES);

    table
        .outside()
        .newAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(folder + "/data/a.orc")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();
    assertUntouchable(table.store, "not Parquet");
  }

  @Test
  void damagedMetadataIsReported() throws IOException {
    Fixture table = new Fixture(folder, "id int");
    Files.writeString(folder.resolve("metadata/v2.metadata.json"), "{");

    assertThatThrownBy(table.store::current)
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.TABLE_DAMAGED))
        .hasMessageContaining("v2.metadata.json");
  }

  @ParameterizedTest
  @CsvSource({
    "add_columns_with_defaults, 3, false, a catalog",
    "case_sensitive_names, 3, false, differ only in case",
    "equality_deletes, 6, true, copied",
    "hive_partitioned_table, 6, false, copied",
    "impala_v2_delete_equality_nulls, 5, true, copied",
    "impala_v3_deletion_vectors, 5, true, copied",
    "impala_v3_row_lineage, 3, false, copied",
    "lineitem, 51793, false, copied",
    "name_mapping, 10000, false, copied",
    "partition_decimal_hugeint, 15, false, copied",
    "partition_timestamptz, 2, false, a catalog",
    "uuid, 10, false, a catalog",
    "v1_merch, 4, false, copied"
  })
  void tablesOfOtherEnginesAreDescribed(String name, long rows, boolean deletes, String feature)
      throws Exception {
    Path table = unpacked().resolve(name);
    TableStore store = FORMAT.open(Location.of(table));
    List<DataFile> files = store.current().files();

    assertThat(files.stream().mapToLong(DataFile::rows).sum()).isEqualTo(rows);
    assertThat(files).allSatisfy(file -> assertThat(file.location().toPath()).startsWith(table));
    assertThat(files.stream().anyMatch(file -> !file.pending().isEmpty())).isEqualTo(deletes);
    assertThat(store.current().limitations()).anyMatch(found -> found.feature().contains(feature));
    assertThat(store.timeline()).isNotEmpty();
  }

  private static Path unpacked() throws IOException, InterruptedException {
    Path archive = Path.of(System.getProperty("tarn.shared", ""), "tables", "iceberg.tar.gz");
    assumeTrue(Files.exists(archive), "the tables of other engines are not at " + archive);
    Path tables = corpus.resolve("iceberg");
    if (!Files.exists(tables)) {
      Process tar =
          new ProcessBuilder("tar", "xzf", archive.toString(), "-C", corpus.toString()).start();
      assertThat(tar.waitFor()).isZero();
    }
    return tables;
  }
}
