package dev.tarn.hudi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.core.Location;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.format.DataFile;
import dev.tarn.format.Overview;
import dev.tarn.format.TableStore;
import dev.tarn.storage.ReadableStore;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Store;
import dev.tarn.storage.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OverviewTest {
  private static final String PROPERTIES =
      """
      hoodie.table.name=v6_nonpartitioned
      hoodie.database.name=default
      hoodie.table.checksum=1363530505
      hoodie.table.type=MERGE_ON_READ
      note=a\\:b\\u00e9
      """;

  @TempDir Path folder;
  private final List<String> requests = new ArrayList<>();

  /** The table, through a store that can only list and read, and notes each request. */
  private TableStore open() {
    Store disk = Stores.standard();
    ReadableStore counting =
        new ReadableStore() {
          @Override
          public List<Storage.Entry> list(Location place) throws IOException {
            requests.add("list " + place.name());
            return disk.list(place);
          }

          @Override
          public InputStream read(Location file) throws IOException {
            requests.add("read " + file.name());
            return disk.read(file);
          }
        };
    return new HudiFormat(new Storage(Stores.readOnly(counting))).open(Location.of(folder));
  }

  private void put(String name, String text) throws IOException {
    Path file = folder.resolve(".hoodie").resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private static String properties(int version, int layout) {
    return PROPERTIES
        + "hoodie.table.version="
        + version
        + "\nhoodie.timeline.layout.version="
        + layout
        + "\n";
  }

  private static List<String> texts(List<TimelineEntry> timeline) {
    return timeline.stream()
        .map(entry -> entry.id() + " " + entry.action() + " " + entry.state())
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "3, 1", "6, 1", "7, 1", "8, 2", "9, 2", "10, 2"})
  void eachInstantShowsOnceFromOneReadAndOneListing(int version, int layout) throws IOException {
    put("hoodie.properties", properties(version, layout) + "hoodie.timeline.path=events");
    String names =
        """
        00000000000001.commit 20200101000000.commit.requested 20200101000000.inflight 20200101000000.commit
        20200101000000.savepoint.inflight 20240101000000001.compaction.requested 20240101000000001.compaction.inflight
        20240101000000001+.commit 20240101000000002+.clean 20240101000000003.commit.requested 20240101000000003.inflight
        20240101000000004.deltacommit.requested 20240101000000005.commit.inflight .20240101000000006.commit.crc
        20240101000000007.commit.tmp 20240101000000008.commit/inside""";
    for (String name : names.split("\\s+", -1)) {
      put(
          layout == 2 ? "events/" + name.replaceAll("(\\d+)\\+", "$1_$1") : name.replace("+", ""),
          "");
    }

    Overview overview = open().overview();

    assertThat(texts(overview.timeline()))
        .containsExactlyInAnyOrder(
            "00000000000001 commit COMPLETED",
            "20200101000000 commit COMPLETED",
            "20200101000000 savepoint INFLIGHT",
            "20240101000000001 commit COMPLETED",
            "20240101000000002 clean COMPLETED",
            "20240101000000003 commit INFLIGHT",
            "20240101000000004 deltacommit REQUESTED");
    assertThat(overview.latestCommit()).contains(new Version("20240101000000001"));
    assertThat(overview.name()).contains("v6_nonpartitioned");
    assertThat(overview.properties()).containsEntry("note", "a:bé");
    assertThat(requests)
        .containsExactly("read hoodie.properties", layout == 2 ? "list events" : "list .hoodie");
  }

  @Test
  void propertiesThatAreCutAnywhereGiveWayToTheBackup() throws IOException {
    String whole = properties(6, 1).strip();
    put("hoodie.properties.backup", whole);
    Map<String, String> expected = open().overview().properties();
    for (int length = 0; length < whole.length(); length++) {
      put("hoodie.properties", whole.substring(0, length));
      assertThat(open().overview().properties()).as("cut at %d", length).isEqualTo(expected);
    }
  }

  @Test
  void aBadChecksumWithoutABackupIsDamage() throws IOException {
    assertThatThrownBy(() -> open().overview()).hasMessageContaining("no Hudi table");
    put("hoodie.properties", properties(6, 1).replace("default", "other"));
    assertThatThrownBy(() -> open().overview()).hasMessageContaining("checksum");
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void whatHudiArchivedIsReadOnRequestAndCountsRowsUnopened(int version) throws Exception {
    TestTable table = HudiItself.create(folder, version);
    List<Version> versions = new ArrayList<>();
    for (long id = 1; id <= 6; id++) {
      versions.add(table.append(id, -id));
    }
    new HudiItself(table, false).archive();

    Overview overview = open().overview();

    assertThat(overview.timeline()).hasSizeLessThan(versions.size());
    assertThat(overview.timelineWithArchive()).extracting(TimelineEntry::id).isEqualTo(versions);
    assertThat(open().current().files()).extracting(DataFile::rows).hasSize(6).containsOnly(2L);
    assertThat(TestTable.ids(open().at(versions.get(0)))).containsExactly(-1L, 1L);
    assertThat(requests).noneMatch(request -> request.contains(FileName.TOKEN));
  }
}
