package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.LoadOptions.Mode;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.Version;
import dev.tarn.format.DataFile;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChangeContractTest extends Lake {
  private void orders(TableOptions options) {
    make(
        options.key("id").eventTime("seen").partitionKey("region"),
        csv(
            "id,region,seen,state",
            "1,north,5,open",
            "2,north,5,open",
            "3,south,5,open",
            "4,west,5,open"));
  }

  @Contract
  void theNewestRowOfAKeyWins(Format format) {
    orders(in(format));
    DataFile untouched =
        files().stream()
            .filter(
                file -> file.partition().entries().get(0).value().equals(new Value.Text("west")))
            .findFirst()
            .orElseThrow();
    LoadResult result =
        load(
            Mode.UPSERT,
            csv(
                "id,region,seen,state",
                "1,north,7,paid",
                "1,north,6,held",
                "3,east,5,moved",
                "4,west,4,late",
                "5,north,1,new"));
    assertThat(query("FROM t ORDER BY id"))
        .containsExactly(
            "1|north|7|paid", "2|north|5|open", "3|east|5|moved", "4|west|5|open", "5|north|1|new");
    assertThat(List.of(result.inserted(), result.updated(), result.stale()))
        .containsExactly(1L, 2L, 1L);
    assertThat(files()).contains(untouched);
  }

  /** Neighbouring rows are alike, so a file whose rows are scrambled is much larger. */
  @Test
  void anUpsertKeepsUntouchedRowsInOrder() {
    make(
        in(Format.DELTA).key("id"),
        csv(
            IntStream.rangeClosed(0, 20_000)
                .mapToObj(i -> i == 0 ? "id,v" : i + ",0")
                .toArray(String[]::new)));
    load(Mode.UPSERT, csv("id,v", "7,1", "15000,1"));
    assertThat(query("SELECT id FROM t WHERE v = 0").stream().map(Integer::valueOf).toList())
        .hasSize(19_998)
        .isSorted();
  }

  /** Small files are rewritten together, here with an untouched one between each two. */
  @Contract
  void anUpsertOfManySmallFilesKeepsEachRowInItsFileAndPlace(Format format) {
    make(
        in(format).key("id").partitionKey("shop"),
        csv(
            IntStream.rangeClosed(0, 3_000)
                .mapToObj(i -> i == 0 ? "id,shop,v" : i + "," + i % 6 + ",0")
                .toArray(String[]::new)));
    String untouched = "SELECT id FROM t WHERE shop = 2 AND id <> 8";
    List<String> before = query(untouched);
    LoadResult result = load(Mode.UPSERT, csv("id,shop,v", "6,0,1", "8,2,2", "2998,4,3", "10,4,4"));
    assertThat(result.addedFiles()).isEqualTo(3);
    assertThat(query("FROM t WHERE v > 0 OR shop <> id % 6 ORDER BY v"))
        .containsExactly("6|0|1", "8|2|2", "2998|4|3", "10|4|4");
    assertThat(query("SELECT count(DISTINCT id), count(*) FROM t")).containsExactly("3000|3000");
    assertThat(query(untouched)).isEqualTo(before);
  }

  @Test
  void mergeOnReadTablesTakeTheSameChanges() {
    orders(in(Format.HUDI).property("hoodie.table.type", "MERGE_ON_READ"));
    load(Mode.UPSERT, csv("id,region,seen,state", "3,north,6,moved"));
    load(Mode.DELETE, csv("id", "1"));
    optimize();
    assertThat(query("FROM t ORDER BY id"))
        .containsExactly("2|north|5|open", "3|north|6|moved", "4|west|5|open");
  }

  @Contract
  void deletesGoByKeyAlone(Format format) {
    orders(in(format));
    assertThat(load(Mode.DELETE, csv("ID,why", "1,x", "3,y", "3,z", "9,none")).rows()).isEqualTo(2);
    assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("2", "4");
    assertThat(load(Mode.DELETE, csv("id", "9")).status()).isEqualTo(LoadResult.Status.UNCHANGED);
    load(Mode.UPSERT, csv("id,region,seen,state", "3,south,1,back"));
    rewriteAll();
    assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("2", "3", "4");
  }

  @Contract
  void keysThatNothingOrdersAreRefused(Format format) {
    orders(in(format));
    assertRefused(
        ErrorCode.INVALID_INPUT,
        () -> load(Mode.UPSERT, csv("id,region,seen,state", "1,north,7,a", "1,north,7,b")),
        "id = 1");
    assertRefused(
        ErrorCode.INVALID_INPUT,
        () -> load(Mode.UPSERT, csv("id,region,seen,state", ",north,7,a")),
        "line 2",
        "id");
    if (format == Format.HUDI) {
      assertRefused(
          ErrorCode.INVALID_INPUT,
          () -> load(Mode.APPEND, csv("id,region,seen,state", "1,south,7,a")),
          "--mode upsert");
    }
  }

  @Contract
  void seededChangesAgreeWithAMap(Format format) {
    Random random = new Random(11);
    Map<Integer, String> model = new TreeMap<>();
    tarn.create(
        path(),
        Schema.parse("id int, x int, v string"),
        clustered(format, "x", "id").key("id").targetFileSize(ByteSize.parse("4KB")));
    for (int step = 0; step < 8; step++) {
      boolean deletes = step % 3 == 2;
      List<String> lines = new ArrayList<>(List.of("id,x,v"));
      for (int id : random.ints(0, 900).distinct().limit(1 + random.nextInt(400)).toArray()) {
        String row = id + "," + random.nextInt(3) + ",v" + random.nextLong();
        lines.add(row);
        model.compute(id, (key, old) -> deletes ? null : row.replace(',', '|'));
      }
      load(deletes ? Mode.DELETE : Mode.UPSERT, csv(lines.toArray(String[]::new)));
      if (step % 4 == 3) {
        optimize();
      }
      assertThat(query("FROM t ORDER BY id")).isEqualTo(List.copyOf(model.values()));
    }
  }

  @Contract
  void earlierVersionsCanBeReadAndRestoredUntilVacuumed(Format format) {
    Version first = make(in(format), csv("id", "1")).version().orElseThrow();
    Instant between =
        table().timeline().stream()
            .filter(entry -> entry.id().equals(first))
            .findFirst()
            .orElseThrow()
            .time();
    Version second = load(Mode.OVERWRITE, csv("id", "2")).version().orElseThrow();
    assertThat(lines(table().query("FROM t", first))).containsExactly("1");
    assertThat(table().resolveVersion(between.toString())).isEqualTo(first);
    assertRefused(
        ErrorCode.VERSION_NOT_FOUND, () -> table().resolveVersion("2001-01-01"), "tarn timeline");
    table().restore(first);
    assertThat(query("FROM t")).containsExactly("1");
    assertThat(lines(table().query("FROM t", second))).containsExactly("2");

    assertThat(table().vacuum(Duration.ofDays(7)).files()).isEmpty();
    VacuumResult preview = table().planVacuum(Duration.ZERO);
    assertThat(preview.files()).isNotEmpty().allMatch(tarn.storage()::exists);
    assertThat(table().vacuum(Duration.ZERO)).isEqualTo(preview);
    assertThat(preview.files()).noneMatch(tarn.storage()::exists);
    assertThat(query("FROM t")).containsExactly("1");
    assertRefused(ErrorCode.VERSION_NOT_FOUND, () -> table().restore(second), second.id());
  }

  @Contract
  void vacuumRemovesOnlyOldOrphansOfItsOwnTable(Format format) throws IOException {
    make(in(format), csv("id", "1"));
    Path table = Path.of(path());
    Path outside =
        Files.writeString(
            Files.createDirectory(folder.resolve("outside")).resolve("old.parquet"), "x");
    Files.createSymbolicLink(table.resolve("link"), outside.getParent());
    tarn.load(table.resolve("inner").toString(), csv("id", "2"), new LoadOptions());
    Path orphan = Files.writeString(table.resolve("old.parquet"), "x");
    Path note = Files.writeString(table.resolve("README.txt"), "x");
    for (Path old : List.of(outside, orphan, note)) {
      Files.setLastModifiedTime(old, FileTime.from(Instant.now().minus(Duration.ofDays(30))));
    }
    Files.writeString(table.resolve("of-a-running-spark-job.parquet"), "x");
    assertThat(table().vacuum(Duration.ZERO).files()).containsExactly(Location.of(orphan));
    assertThat(lines(tarn.table(table.resolve("inner").toString()).query("FROM t")))
        .containsExactly("2");
  }

  @Test
  void anEmptyOverwriteReportsNoRows() {
    make(in(Format.DELTA), "SELECT i FROM range(2) r(i)");
    LoadResult result = load(LoadOptions.Mode.OVERWRITE, parquet("SELECT i FROM range(0) r(i)"));
    assertThat(List.of(result.rows(), result.deleted())).containsExactly(0L, 2L);
  }

  @Test
  void anUpsertNamesTheColumnsThatItEmpties() {
    make(in(Format.DELTA).key("id"), csv("id,n", "1,5"));
    tarn.load(
        path(), csv("id,z", "1,x"), new LoadOptions().mode(LoadOptions.Mode.UPSERT).mergeSchema());
    assertThat(notices).anyMatch(notice -> notice.matches("Missing from the input.*: n"));
  }
}
