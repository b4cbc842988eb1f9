package dev.tarn.interop;

import static dev.tarn.interop.Samples.SMALL_FILES;
import static dev.tarn.interop.Samples.adding;
import static dev.tarn.interop.Samples.events;
import static dev.tarn.interop.Samples.points;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Alteration;
import dev.tarn.LoadOptions;
import dev.tarn.OptimizeOptions;
import dev.tarn.TableOptions;
import dev.tarn.core.Format;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeltaInteropTest extends InteropContract {
  DeltaInteropTest() {
    super(Format.DELTA);
  }

  @Test
  void sparkCarriesOnWithLiquidClustering() {
    table.create(
        new TableOptions().clusteredBy("x", "y").targetFileSize(SMALL_FILES), points(1, 2000));
    assertThat(table.spark("DESCRIBE DETAIL $t").texts().get(0)).contains("['x', 'y']");
    table.optimize(new OptimizeOptions().rewriteAll());
    Version clustered = table.version();
    table.spark("OPTIMIZE $t");
    assertThat(table.version()).isEqualTo(clustered);

    table.sparkInserts(points(2001, 2100));
    table.spark("OPTIMIZE $t");
    assertThat(table.spark("DESCRIBE HISTORY $t").rows().stream().map(row -> (String) row.get(4)))
        .containsExactly("OPTIMIZE", "WRITE", "OPTIMIZE", "WRITE");
    table.append(points(2101, 2200));
    table.assertBothRead();

    table.tarn().alter(new Alteration().noClustering());
    assertThat(table.spark("DESCRIBE DETAIL $t").texts().get(0)).doesNotContain("['x', 'y']");
  }

  @Test
  void clusteringColumnPastTheIndexedOnesPrunes() {
    String padding = IntStream.range(0, 35).mapToObj(i -> "0 AS c" + i).collect(joining(", "));
    String rows = "SELECT 1 AS id, " + padding + ", %d AS late";
    table.create(new TableOptions().clusteredBy("late"), rows.formatted(1));
    table.sparkInserts(rows.formatted(2));
    table.assertScans(1, "late = 1", "late = 2");
  }

  @Test
  void columnMappingFollowsSparksRenames() {
    table.sparkCreates(
        "TBLPROPERTIES ('delta.columnMapping.mode' = 'id')",
        "SELECT 1 AS id, 'one' AS a, [{'x': 1}] AS items");
    table.spark("ALTER TABLE $t RENAME COLUMN a TO `b c`");
    table.model().run("ALTER TABLE t RENAME a TO `b c`");
    table.append("SELECT 2 AS id, 'two' AS `b c`, [{'x': 2}] AS items");
    table.assertScans(1, "`b c` = 'two'");
    table.optimize();
    table.assertBothRead();
  }

  @Test
  void columnMappingStartsWithTheFirstOddName() {
    table.create(new TableOptions(), events(1, 2));
    table.model().run("ALTER TABLE t ADD `a note` VARCHAR");
    table.append(new LoadOptions().mergeSchema(), adding(events(3, 4), "'n' AS `a note`"));
    table.assertBothRead();
  }

  @Test
  void eachReadsTheOthersCheckpoint() throws IOException {
    table.create(
        new TableOptions().clusteredBy("id").property("delta.checkpointInterval", "2"),
        events(1, 1));
    table.append(events(2, 2));
    table.append(events(3, 3));
    keepOnlyCheckpoint(2);
    table.assertScans(1, "id = 2");

    table.append(events(4, 4));
    table.sparkInserts(events(5, 5));
    keepOnlyCheckpoint(4);
    assertThat(table.tarn().explain("id = 2").filesRead()).isEqualTo(1);
    assertThat(table.tarn().describe().definition().layout().clusteredBy()).containsExactly("id");
    table.optimize();
    table.assertBothRead();
  }

  private void keepOnlyCheckpoint(int version) throws IOException {
    Path log = table.path().resolve("_delta_log");
    assertThat(log.resolve("%020d.checkpoint.parquet".formatted(version))).exists();
    for (int earlier = 0; earlier < version; earlier++) {
      Files.deleteIfExists(log.resolve("%020d.json".formatted(earlier)));
    }
  }

  @Test
  void sparksDeletionVectorsAreNeverIgnored() {
    table.create(new TableOptions().property("delta.enableDeletionVectors", "true"), events(1, 3));
    table.sparkChanges("DELETE FROM $t WHERE id = 2");
    assertThat(table.tarn().describe().rows()).isEqualTo(2);
    assertThatThrownBy(() -> table.optimize(new OptimizeOptions().rewriteAll()))
        .isInstanceOf(TarnException.class)
        .hasMessageContaining("row-level deletes");
    table.overwrite(events(4, 5));
    table.assertBothRead();
  }

  @Test
  void trackedRowIdsStay() {
    table.sparkCreates("TBLPROPERTIES ('delta.enableRowTracking' = 'true')", events(1, 2));
    table.append(events(3, 4));
    assertThatThrownBy(table::optimize)
        .isInstanceOf(TarnException.class)
        .hasMessageContaining("ow tracking");
    assertThat(table.spark("SELECT _metadata.row_id FROM $t").values())
        .containsExactlyInAnyOrder("0", "1", "2", "3");
  }
}
