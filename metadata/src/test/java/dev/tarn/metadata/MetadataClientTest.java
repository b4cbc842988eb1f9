package dev.tarn.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry;
import dev.tarn.core.Version;
import dev.tarn.format.Change;
import dev.tarn.format.CommitOutcome;
import dev.tarn.format.Operation;
import dev.tarn.format.TableStore;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Schema;
import dev.tarn.storage.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MetadataClientTest {
  private static final String TABLE = ListAndRead.ROOT + "/trips";
  private static final Pattern LATEST = Pattern.compile("latest (?:version )?(\\d+)");

  @TempDir Path folder;

  @Test
  void theseTestsRunWithoutDuckDb() {
    assertThatThrownBy(() -> Class.forName("org.duckdb.DuckDBDriver"))
        .isInstanceOf(ClassNotFoundException.class);
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void anOpenedTableChangesOnlyOnRefresh(Format format) {
    TableStore writer = create(format);
    Version first = commit(writer);
    ListAndRead store = new ListAndRead(folder);
    TableMetadata table = MetadataClient.over(store).open(TABLE);
    Version second = commit(writer);

    assertThat(table.format()).isEqualTo(format);
    assertThat(table.name()).isEqualTo("trips");
    assertThat(table.properties())
        .containsEntry("owner", "ops")
        .containsEntry("api-key", "(hidden)");
    assertThat(table.latestCommit()).contains(first);
    assertThat(commits(table.timeline())).containsExactly(first);
    int requests = store.read.size() + store.listed.size();
    assertThat(commits(table.timeline())).containsExactly(first);
    assertThat(store.read.size() + store.listed.size()).isEqualTo(requests);

    table.refresh();
    assertThat(table.latestCommit()).contains(second);
    assertThat(commits(table.timeline())).containsExactly(first, second);
    assertThat(commits(table.timelineWithArchive())).containsExactly(first, second);
  }

  @Test
  void aHudiTableCostsOneReadAndOneListing() {
    Version commit = commit(create(Format.HUDI));
    ListAndRead store = new ListAndRead(folder);
    TableMetadata table = MetadataClient.over(store).open(TABLE, Format.HUDI);
    assertThat(commits(table.timeline())).containsExactly(commit);
    assertThat(table.properties()).containsKey("hoodie.table.version");
    assertThat(store.read).containsExactly(TABLE + "/.hoodie/hoodie.properties");
    assertThat(store.listed).containsExactly(TABLE + "/.hoodie/timeline");
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void aMissingTableIsSaidToBeMissing(Format format) {
    MetadataClient client = MetadataClient.standard();
    for (Runnable open :
        List.<Runnable>of(
            () -> client.open(folder.toString()), () -> client.open(folder.toString(), format))) {
      assertThatThrownBy(open::run)
          .isInstanceOfSatisfying(
              TarnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.TABLE_NOT_FOUND));
    }
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void otherEnginesTablesAreReadWithoutTheirData(Format format) throws Exception {
    Path shared = Path.of(System.getProperty("tarn.shared", ""));
    Path archive = shared.resolve("tables/" + format.id() + ".tar.gz");
    assumeTrue(Files.exists(archive), "the tables of other engines are not at " + archive);
    assertThat(
            new ProcessBuilder("tar", "xzf", archive.toString(), "-C", folder.toString())
                .start()
                .waitFor())
        .isZero();
    List<String> sources =
        Files.readAllLines(shared.resolve("SOURCES.tsv")).stream()
            .filter(line -> line.startsWith(format.id() + "/"))
            .toList();
    assertThat(sources).isNotEmpty();
    for (String source : sources) {
      String name = source.substring(0, source.indexOf('\t'));
      ListAndRead store = new ListAndRead(folder);
      TableMetadata table = MetadataClient.over(store).open(ListAndRead.ROOT + "/" + name);
      assertThat(table.format()).isEqualTo(format);
      assertThat(commits(table.timeline()).stream().reduce((first, next) -> next))
          .as(name)
          .isEqualTo(table.latestCommit());
      assertThat(table.timelineWithArchive()).as(name).containsAll(table.timeline());
      Matcher latest = LATEST.matcher(source);
      if (format != Format.ICEBERG && latest.find()) {
        assertThat(table.latestCommit()).as(name).contains(new Version(latest.group(1)));
      }
      assertThat(store.read)
          .allMatch(file -> file.matches(".*/(_delta_log|\\.hoodie|metadata)/.*"));
    }
  }

  private TableStore create(Format format) {
    return Adapters.of(new Storage(), format)
        .create(
            Location.of(folder.resolve("trips")),
            TableDefinition.of(Schema.parse("id bigint"))
                .withProperties(Map.of("owner", "ops", "api-key", "k")));
  }

  /** Commits no rows, which takes no engine. */
  private static Version commit(TableStore store) {
    try (Transaction transaction = store.begin(store.current(), Operation.APPEND, List.of())) {
      CommitOutcome outcome =
          transaction.commit(
              store.current(), new Change(List.of(), List.of(), Ordering.NONE, Optional.empty()));
      return ((CommitOutcome.Landed) outcome).version().orElseThrow();
    }
  }

  private static List<Version> commits(List<TimelineEntry> timeline) {
    return timeline.stream()
        .filter(TimelineEntry::isCompletedCommit)
        .map(TimelineEntry::id)
        .toList();
  }
}
