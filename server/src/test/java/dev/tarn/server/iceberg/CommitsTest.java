package dev.tarn.server.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Tarn;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.server.Reply;
import dev.tarn.server.http.Failure;
import dev.tarn.server.http.Warehouses;
import dev.tarn.storage.Storage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.MetadataUpdateParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Races and lost replies, staged at the moment when the pointers are to move. */
class CommitsTest {
  private static final Name A = Name.DEFAULT_CATALOG.child("db").child("a");
  private static final Name B = A.parent().child("b");

  @TempDir Path folder;
  private Catalog catalog;
  private Warehouses warehouses;

  @BeforeEach
  void makeTables() {
    catalog = Tarn.open().withHome(folder.resolve("home")).openCatalog(Optional.empty());
    warehouses = new Warehouses(List.of(Location.of(folder.resolve("warehouse"))));
    catalog.ensure(A.parent());
    for (Name name : List.of(A, B)) {
      new Creations(catalog, files(), warehouses)
          .create(
              name,
              CreateTableRequest.builder()
                  .withName(name.last())
                  .withSchema(new Schema(Types.NestedField.optional(1, "id", Types.LongType.get())))
                  .build());
    }
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  @Test
  void appliesAChangeAgainAfterALostRace() {
    racing(swaps -> commits(catalog).commit(Map.of(B, setting("theirs"))))
        .commit(Map.of(A, setting("ours"), B, setting("ours")));

    assertThat(metadata(A).properties()).containsKey("ours");
    assertThat(metadata(B).properties()).containsKeys("ours", "theirs");
    assertThat(fileNames(A)).hasSize(2);
    assertThat(fileNames(B)).hasSize(3);
  }

  @Test
  void checksTheRequirementsOfAnUnchangedTableAtTheCommit() {
    UpdateTableRequest unchanged =
        new UpdateTableRequest(
            List.of(new UpdateRequirement.AssertLastAssignedFieldId(1)), List.of());
    UpdateTableRequest wider =
        new UpdateTableRequest(
            List.of(),
            List.of(
                new MetadataUpdate.AddSchema(
                    new Schema(Types.NestedField.optional(2, "x", Types.LongType.get())))));
    Commits commits = racing(swaps -> commits(catalog).commit(Map.of(B, wider)));

    assertThatThrownBy(() -> commits.commit(Map.of(A, setting("ours"), B, unchanged)))
        .isInstanceOf(CommitFailedException.class);
    assertThat(metadata(A).properties()).doesNotContainKey("ours");
    assertThat(fileNames(A)).hasSize(1);
  }

  @Test
  void keepsTheFileWhenTheDatabaseFallsSilent() {
    Commits commits =
        racing(
            swaps -> {
              catalog.commit(swaps);
              throw new TarnException(ErrorCode.COMMIT_UNKNOWN, "no reply");
            });

    assertThatThrownBy(() -> commits.commit(Map.of(A, setting("ours"))))
        .satisfies(e -> assertThat(Errors.of(Failure.of(e)).code()).isEqualTo(500));
    assertThat(metadata(A).properties()).containsKey("ours");
  }

  @Test
  void reportsATableThatWasDroppedMeanwhile() {
    Commits commits = racing(swaps -> catalog.drop(B, DropMode.RESTRICT, Optional.empty()));

    assertThatThrownBy(() -> commits.commit(Map.of(A, setting("ours"), B, setting("ours"))))
        .isInstanceOf(NoSuchTableException.class);
    assertThat(metadata(A).properties()).doesNotContainKey("ours");
  }

  @Test
  void writesWaitingRequestsAsOneFileAndRefusesOnlyTheBadOnes() {
    List<Batcher.Job<UpdateTableRequest, Loaded>> jobs =
        Stream.of(
                append(1, null),
                append(2, null),
                setting(TableProperties.METADATA_COMPRESSION),
                append(3, 1L),
                setting("last"))
            .map(CommitsTest::<UpdateTableRequest, Loaded>job)
            .toList();

    racing(swaps -> commits(catalog).commit(A, setting("theirs"))).commitInOrder(A, jobs);

    assertThat(jobs)
        .extracting(job -> job.result().isCompletedExceptionally())
        .containsExactly(false, true, true, false, false);
    TableMetadata stored = metadata(A);
    assertThat(stored.snapshotLog()).extracting(HistoryEntry::snapshotId).containsExactly(1L, 3L);
    assertThat(stored.properties()).containsKeys("theirs", "last");
    assertThat(stored.previousFiles())
        .hasSize(2)
        .allSatisfy(logged -> assertThat(Path.of(logged.file())).exists());
    assertThat(fileNames(A)).hasSize(3);
  }

  @Test
  void oneStalePointerDoesNotFailThoseThatShareItsTransaction() {
    Batcher.Job<PointerSwap, dev.tarn.catalog.Entry> stale =
        job(PointerSwap.of(catalog.load(A), "/a.metadata.json"));
    Batcher.Job<PointerSwap, dev.tarn.catalog.Entry> fresh =
        job(PointerSwap.of(catalog.load(B), "/b.metadata.json"));
    commits(catalog).commit(A, setting("theirs"));

    new Pointers(catalog).moveTogether(List.of(stale, fresh));

    assertThat(stale.result()).isCompletedExceptionally();
    assertThat(metadata(A).properties()).containsKey("theirs");
    assertThat(fresh.result()).isCompletedWithValue(catalog.load(B));
    assertThat(catalog.load(B).table().metadata()).contains("/b.metadata.json");
  }

  @Test
  void makesATableInATransactionOnlyIfTheRestLands() {
    Name c = A.parent().child("c");
    UpdateTableRequest creation =
        new UpdateTableRequest(
            List.of(new UpdateRequirement.AssertTableDoesNotExist()),
            TableMetadata.newTableMetadata(
                    metadata(A).schema(),
                    org.apache.iceberg.PartitionSpec.unpartitioned(),
                    warehouses.first() + "/c",
                    Map.of())
                .changes());
    Commits commits = racing(swaps -> commits(catalog).commit(A, append(1, null)));

    assertThatThrownBy(() -> commits.commit(Map.of(c, creation, A, append(2, null))))
        .isInstanceOf(CommitFailedException.class);
    assertThat(catalog.find(c)).isEmpty();

    commits.commit(Map.of(c, creation, A, append(2, 1L)));
    assertThat(metadata(c).schema().columns()).hasSize(1);
    assertThat(metadata(A).currentSnapshot().snapshotId()).isEqualTo(2);
  }

  private static <T, R> Batcher.Job<T, R> job(T input) {
    return new Batcher.Job<>(input, new java.util.concurrent.CompletableFuture<>());
  }

  private UpdateTableRequest append(long id, Long parent) {
    MetadataUpdate added =
        MetadataUpdateParser.fromJson(
            Reply.json(
                "{'action':'add-snapshot','snapshot':{'snapshot-id':%d,'sequence-number':%1$d,'timestamp-ms':%d,'manifest-list':'%s/list.avro'}}"
                    .formatted(id, System.currentTimeMillis(), warehouses.first())));
    return new UpdateTableRequest(
        List.of(new UpdateRequirement.AssertRefSnapshotID("main", parent)),
        List.of(
            added,
            MetadataUpdateParser.fromJson(
                Reply.json(
                    "{'action':'set-snapshot-ref','ref-name':'main','type':'branch','snapshot-id':"
                        + id
                        + "}"))));
  }

  /** Commits whose first compare-and-set is preceded by another writer's work. */
  @SuppressWarnings("unchecked")
  private Commits racing(Consumer<List<PointerSwap>> other) {
    AtomicBoolean first = new AtomicBoolean(true);
    return commits(
        (Catalog)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Catalog.class},
                (proxy, method, args) -> {
                  if (method.getName().equals("commit") && first.getAndSet(false)) {
                    other.accept((List<PointerSwap>) args[0]);
                  }
                  try {
                    return method.invoke(catalog, args);
                  } catch (InvocationTargetException e) {
                    throw e.getCause();
                  }
                }));
  }

  private Commits commits(Catalog through) {
    MetadataFiles files = files();
    return new Commits(
        through,
        new Tables(through, files),
        new Creations(through, files, warehouses),
        files,
        warehouses);
  }

  private static MetadataFiles files() {
    return new MetadataFiles(new Storage());
  }

  private static UpdateTableRequest setting(String key) {
    return new UpdateTableRequest(
        List.of(), List.of(new MetadataUpdate.SetProperties(Map.of(key, "v"))));
  }

  private TableMetadata metadata(Name table) {
    return files().current(catalog.load(table)).metadata();
  }

  private List<String> fileNames(Name table) {
    return new Storage().list(catalog.load(table).table().location().resolve("metadata"));
  }
}
