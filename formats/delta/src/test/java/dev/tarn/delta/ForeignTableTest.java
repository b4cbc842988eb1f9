package dev.tarn.delta;

import static dev.tarn.delta.TestTable.addLine;
import static dev.tarn.delta.TestTable.assertFails;
import static dev.tarn.delta.TestTable.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.Version;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.DataFile;
import dev.tarn.format.Expiry;
import dev.tarn.format.FileShape;
import dev.tarn.format.Limitation;
import dev.tarn.format.Operation;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Ordering;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForeignTableTest {
  private static final String VECTOR =
      ",'deletionVector':{'storageType':'u','pathOrInlineDv':'ab^-aqEH.-t@S}K{vb[*k^','offset':4,'sizeInBytes':40,'cardinality':1}";

  @TempDir Path folder;

  private TestTable table(String reader, String writer, String column, String properties) {
    return TestTable.foreign(
        folder,
        "'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':[%s],'writerFeatures':[%s]"
            .formatted(reader, writer),
        column,
        "",
        properties);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      emptyValue = "",
      textBlock =
          """
          'future' | 'future' | long | "" | "" | READING | ""
          'variantType' | 'variantType' | variant | "" | "" | READING | ""
          "" | "" | void | "" | "" | READING | ""
          "" | 'future' | long | "" | "" | WRITING | ""
          "" | 'checkConstraints' | long | "" | 'delta.constraints.c':'a > 0' | CHANGING_ROWS | OPTIMIZE
          "" | 'invariants' | long | 'delta.invariants':'{}' | "" | CHANGING_ROWS | OPTIMIZE
          "" | 'generatedColumns' | long | 'delta.generationExpression':'1' | "" | CHANGING_ROWS | OPTIMIZE
          "" | 'identityColumns' | long | 'delta.identity.start':1 | "" | CHANGING_ROWS | OPTIMIZE
          "" | "" | string | '__CHAR_VARCHAR_TYPE_STRING':'char(2)' | "" | CHANGING_ROWS | OPTIMIZE
          "" | 'appendOnly' | long | "" | 'delta.appendOnly':'true' | REMOVING_ROWS | APPEND OPTIMIZE
          "" | 'allowColumnDefaults' | long | 'CURRENT_DEFAULT':'1 + 1' | "" | CHANGING_ROWS | OPTIMIZE
          "" | 'rowTracking','domainMetadata' | long | "" | 'delta.enableRowTracking':'true' | REMOVING_FILES | APPEND
          """)
  void whatALimitationAllowsCommitsAndTheRestIsRefused(
      String reader,
      String writer,
      String type,
      String metadata,
      String properties,
      Limitation.Blocks blocks,
      String allowed) {
    TestTable table = table(reader, writer, field("a", type, metadata), properties);
    table.commitLines(addLine("x", "", ""));

    assertThat(table.reread().limitations()).extracting(Limitation::blocks).containsExactly(blocks);
    assertThat(table.store.timeline()).hasSize(2);
    for (Operation operation : Operation.values()) {
      Runnable write =
          operation == Operation.APPEND
              ? table::append
              : () -> table.replaceAll(operation, Ordering.NONE);
      if (allowed.contains(operation.name())) {
        write.run();
      } else {
        assertFails(ErrorCode.UNSUPPORTED, "it uses", write);
      }
    }
    assertFails(
        ErrorCode.UNSUPPORTED,
        "it uses",
        () -> table.store.restore(table.store.current(), table.store.at(Version.of(0))));
  }

  @Test
  void appendsUnderRowTrackingGetFreshIds() {
    TestTable table =
        table(
            "",
            "'rowTracking','domainMetadata'",
            field("a", "long", ""),
            "'delta.enableRowTracking':'true'");
    table.append();
    table.append();

    assertThat(table.action(2, "add").get("baseRowId").asLong()).isEqualTo(3);
    assertThat(table.action(2, "domainMetadata").get("configuration").asText()).contains(":5");
  }

  @Test
  void aFeedOrRowTrackingThatArrivesDuringAWriteStartsItAgain() {
    TestTable table =
        table("", "'rowTracking','domainMetadata','changeDataFeed'", field("a", "long", ""), "");
    Map<Operation, String> arrivals =
        Map.of(
            Operation.UPSERT,
            "'delta.enableChangeDataFeed':'true'",
            Operation.OPTIMIZE,
            "'delta.enableRowTracking':'true','delta.rowTracking.materializedRowIdColumnName':'i','delta.rowTracking.materializedRowCommitVersionColumnName':'v'");
    arrivals.forEach(
        (operation, properties) -> {
          Transaction write = table.store.begin(table.store.current(), operation, List.of());
          Change change = TestTable.adding(TestTable.file(write, Partition.NONE, Map.of()));
          table(
              "",
              "'rowTracking','domainMetadata','changeDataFeed'",
              field("a", "long", ""),
              properties);
          assertThat(write.commit(table.store.current(), change))
              .isEqualTo(new CommitOutcome.LostRace(false));
        });
  }

  @Test
  void aSnapshotOutlivesTheCommitsThatItWasReadFrom() {
    TestTable table = withVectors();
    DataFile file = table.append();
    Snapshot opened = table.reread();
    table.store.planExpiry(Instant.MAX).commit();
    assertThat(opened.files()).extracting(DataFile::location).containsExactly(file.location());
    assertThat(table.store.planExpiry(Instant.MAX).expiredFiles()).isEmpty();
  }

  @Test
  void aTableMayStartWithoutASchema() {
    TestTable.open(folder)
        .commitLines(
            "{'metaData':{'id':'x','format':{'provider':'parquet','options':{}},'partitionColumns':[],'configuration':{}}}");
    assertThat(withVectors().reread().definition().schema()).isEqualTo(Schema.parse("a bigint"));
  }

  @ParameterizedTest
  @CsvSource({
    "s3://bucket/x",
    "webhdfs://127.0.0.1:1/x",
    "gs://bucket/x",
    "file://host/x",
    "//host/x"
  })
  void filesInAnotherStoreAreNeitherFollowedNorTakenForOrphans(String path) {
    TestTable table = withVectors();
    table.commitLines(addLine(path, "", ""));
    assertFails(ErrorCode.UNSUPPORTED, "another store", () -> table.reread().files());
    assertFails(ErrorCode.UNSUPPORTED, "another store", () -> table.store.planExpiry(Instant.MAX));
  }

  @Test
  void userDefinedTypeIsItsStoredTypeAndSurvivesAlter() {
    TestTable table =
        table(
            "",
            "",
            "{'name':'a','type':{'type':'udt','class':'Point','sqlType':'long'},'nullable':true,'metadata':{}}",
            "");
    table.append();

    assertThat(table.alter(old -> TestTable.with(old, "owner", "x")).schema())
        .isEqualTo(Schema.parse("a bigint"));
    assertThat(table.action(2, "metaData").get("schemaString").asText()).contains("Point");
  }

  @ParameterizedTest
  @CsvSource({"false, a, true, 0", "true, col-1, false, 0", "true, a, false, 1"})
  void mappingByIdFallsBackToNamesOnlyWhereTheyAreSure(
      boolean list, String stored, boolean byId, int limitations) {
    String column =
        field(
            "a",
            "long",
            "'delta.columnMapping.id':1,'delta.columnMapping.physicalName':'" + stored + "'");
    Snapshot snapshot =
        table(
                "'columnMapping'",
                "'columnMapping'",
                list ? column.replace("'long'", "{'type':'array','elementType':'long'}") : column,
                "'delta.columnMapping.mode':'id'")
            .reread();

    assertThat(snapshot.shape().has(FileShape.Trait.MATCHES_BY_ID)).isEqualTo(byId);
    assertThat(snapshot.limitations()).hasSize(limitations);
  }

  @Tag("pitfall-12")
  @Test
  void removeRepeatsTheDeletionVector() {
    TestTable table = withVectors();
    table.commitLines(addLine("x", "", VECTOR));
    assertThat(table.reread().files().get(0).liveRows()).isEqualTo(1);

    DataFile file = table.replaceAll(Operation.OVERWRITE, Ordering.NONE);

    assertThat(table.action(2, "remove").get("deletionVector"))
        .isEqualTo(table.action(1, "add").get("deletionVector"));
    assertThat(table.filesByKernel()).containsExactly(file.location());
  }

  @Tag("pitfall-13")
  @Test
  void vectorThatArrivesDuringARewriteStopsIt() {
    TestTable table = withVectors();
    table.commitLines(addLine("x", "", ""));
    List<DataFile> planned = table.store.current().files();
    table.commitLines(addLine("x", "", VECTOR), "{'remove':{'path':'x','dataChange':true}}");

    assertFails(
        ErrorCode.CONFLICT,
        "another writer",
        () ->
            table.write(
                Operation.OPTIMIZE,
                Partition.NONE,
                Map.of(),
                planned,
                Ordering.NONE,
                Optional.empty()));
  }

  @Test
  void expiryKeepsVectorsAndChangeFilesAndNothingOutside() {
    TestTable table = withVectors();
    Location vector =
        TestTable.put(
            table.location.resolve("ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin"),
            "");
    Location oldChanges = TestTable.put(table.location.resolve("_change_data/1"), "");
    Location changes = TestTable.put(table.location.resolve("_change_data/2"), "");
    String cdc =
        "{'cdc':{'path':'_change_data/%d','partitionValues':{},'size':1,'dataChange':false}}";
    table.commitLines(addLine("x", "", VECTOR), addLine("..", "", ""), cdc.formatted(1));
    table.commitLines("{'remove':{'path':'..','dataChange':true}}", cdc.formatted(2));

    Expiry expiry = table.store.planExpiry(Instant.MAX);

    assertThat(expiry.expiredFiles())
        .containsExactly(oldChanges, table.log.commit(0), table.log.commit(1));
    assertThat(List.of(vector, changes)).allMatch(expiry::needs);
  }

  @Test
  void expiryKeepsAFileThatTheLogNamesByAnotherPath() throws IOException {
    Location file = TestTable.put(Location.of(folder.resolve("x")), "");
    withVectors().commitLines(addLine("file:" + file, "", ""));
    TestTable linked = TestTable.open(Files.createSymbolicLink(folder.resolve("link"), folder));

    assertThat(linked.store.planExpiry(Instant.MAX).needs(linked.location.resolve("x"))).isTrue();
  }

  private TestTable withVectors() {
    return table("'deletionVectors'", "'deletionVectors'", field("a", "long", ""), "");
  }

  @ParameterizedTest
  @CsvSource({
    "basic-with-inserts-deletes-checkpoint, 7, 41", "multi-part-checkpoint, 10, 31",
        "v2-checkpoint-json, 4, 10",
    "dv-with-columnmapping, 15, 35", "table-with-columnmapping-mode-id, 2, 6",
        "data-reader-partition-values, 3, 3",
    "kernel-timestamp-INT96, 5, 5", "parquet-all-types-legacy-format, 1, 200",
        "type-widening, 2, 2",
    "delta-0.8.0-null-partition, 2, 2", "table_with_edge_timestamps, 2, 2", "cdf-table, 9, 9",
    "table-with-dv-small, 1, 8", "timestamp-truncation-stats, 3, 6"
  })
  void otherEnginesTablesReadTheSameAfterAVacuum(String name, int files, long rows)
      throws Exception {
    Path archive = Path.of(System.getProperty("tarn.shared", ""), "tables/delta.tar.gz");
    assumeTrue(Files.exists(archive), "the tables of other engines are not at " + archive);
    assertThat(
            new ProcessBuilder(
                    "tar", "xzf", archive.toString(), "-C", folder.toString(), "delta/" + name)
                .start()
                .waitFor())
        .isZero();
    TestTable table = TestTable.open(folder.resolve("delta").resolve(name));
    List<DataFile> before = table.store.current().files();
    assertThat(before).hasSize(files);
    assertThat(before.stream().mapToLong(DataFile::liveRows).sum()).isEqualTo(rows);

    table.alter(old -> TestTable.with(old, "owner", "x"));
    Expiry expiry = table.store.planExpiry(Instant.MAX);
    expiry.commit();
    expiry.expiredFiles().forEach(TestTable.STORAGE::delete);

    assertThat(table.store.timeline()).hasSize(1);
    assertThat(TestTable.STORAGE.list(table.log.sidecars())).isEmpty();
    assertThat(table.reread().files()).isEqualTo(before);
    assertThat(table.filesByKernel()).hasSize(files).allMatch(TestTable.STORAGE::exists);
  }
}
