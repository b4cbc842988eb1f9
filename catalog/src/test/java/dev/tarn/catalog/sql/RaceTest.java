package dev.tarn.catalog.sql;

import static dev.tarn.catalog.DropMode.CASCADE;
import static dev.tarn.catalog.DropMode.RESTRICT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Event;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.core.ErrorCode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each race between two servers, in a fixed order of events. */
class RaceTest extends Races {
  private static final List<Name> LEVELS = List.of(TABLE, SCHEMA, CATALOG, METALAKE);

  @Test
  void aStaleAlterConflictsAndTheWinnersVersionSurvives() {
    for (Name name : LEVELS) {
      refused(
          ErrorCode.CONFLICT,
          () -> set(overtakenBy(() -> set(rival, name, "first")), name, "lost"));
      refused(
          ErrorCode.CONFLICT,
          () ->
              behind(
                  Step.WRITTEN,
                  first -> set(first, name, "second"),
                  second -> set(second, name, "lost")));
      assertThat(catalog.load(name).properties()).containsEntry("k", "second");
      assertThat(catalog.load(name).revision().version()).isEqualTo(3);
    }
  }

  @Test
  void aStaleDropIsRefused() {
    for (Name name : LEVELS) {
      refused(
          ErrorCode.CONFLICT,
          () -> overtakenBy(() -> set(rival, name, "v")).drop(name, CASCADE, ANY));
    }
    refused(ErrorCode.CONFLICT, () -> overtakenBy(() -> set(rival, TABLE, "w")).purge(TABLE, ANY));
    assertThat(catalog.find(TABLE)).isPresent();
    assertThat(erased).isEmpty();
  }

  @Test
  void anAlterAfterADropIsNotFoundEvenIfTheNameIsBack() {
    for (Name name : LEVELS) {
      refused(
          name.level().notFound(),
          () ->
              behind(
                  Step.WRITTEN,
                  first -> first.drop(name, CASCADE, ANY),
                  second -> set(second, name, "v")));
      make(name);
      SqlCatalog late =
          overtakenBy(
              () -> {
                rival.drop(name, CASCADE, ANY);
                make(name);
              });
      refused(name.level().notFound(), () -> set(late, name, "v"));
      assertThat(catalog.load(name).properties()).isEmpty();
    }
  }

  @Test
  void anEntryRenamedAwayIsNotFoundForAlterAndFalseForDrop() {
    for (Name name : LEVELS) {
      Name away = name.parent().child("away");
      refused(
          name.level().notFound(),
          () ->
              behind(
                  Step.WRITTEN,
                  first -> rename(first, name, away),
                  second -> set(second, name, "v")));
      assertThat(overtakenBy(() -> rename(rival, away, name)).drop(away, CASCADE, ANY)).isFalse();
    }
    assertThat(catalog.find(TABLE)).isPresent();
  }

  @Test
  void aTableMovedAwayIsNotFound() {
    Name moved = make(CATALOG.child("s2")).name().child("t");
    Entry table = catalog.load(TABLE);
    refused(
        ErrorCode.TABLE_NOT_FOUND,
        () ->
            behind(
                Step.WRITTEN,
                first -> rename(first, TABLE, moved),
                second -> second.commit(List.of(PointerSwap.of(table, "v1")))));
    refused(
        ErrorCode.TABLE_NOT_FOUND,
        () -> set(overtakenBy(() -> rename(rival, moved, TABLE)), moved, "v"));
    assertThat(overtakenBy(() -> rename(rival, TABLE, moved)).drop(TABLE, RESTRICT, ANY)).isFalse();
  }

  @Test
  void aDropThatLosesToADropIsFalse() {
    for (Name name : LEVELS) {
      assertThat(
              this.<Boolean>behind(
                  Step.WRITTEN,
                  first -> assertThat(first.drop(name, CASCADE, ANY)).isTrue(),
                  second -> second.drop(name, CASCADE, ANY)))
          .isFalse();
    }
  }

  @Test
  void overlappingDropsDoNotDeadlock() {
    assertThat(
            this.<Boolean>behind(
                Step.SNAPSHOT,
                first -> first.drop(SCHEMA, CASCADE, ANY),
                second -> second.drop(METALAKE, CASCADE, ANY)))
        .isTrue();
    make(TABLE);
    assertThat(
            this.<Boolean>behind(
                Step.SNAPSHOT,
                first -> first.drop(METALAKE, CASCADE, ANY),
                second -> second.drop(SCHEMA, CASCADE, ANY)))
        .isFalse();
  }

  @Test
  void ofTwoCreatesOfOneNameOneWins() {
    for (Name level : LEVELS) {
      Name name = level.parent().child("new");
      refused(
          name.level().exists(),
          () ->
              behind(
                  Step.WRITTEN,
                  first -> first.create(name, content(name)),
                  second -> second.create(name, content(name))));
    }
  }

  @Test
  void createsOfDifferentNamesBothWinAndLeaveTheParentsVersion() {
    for (Name level : List.of(TABLE, SCHEMA, CATALOG)) {
      Name a = level.parent().child("a");
      Name b = level.parent().child("b");
      beside(first -> first.create(a, content(a)), second -> second.create(b, content(b)));
      assertThat(catalog.names(level.parent(), Page.ALL)).containsExactly("a", "b", level.last());
      assertThat(catalog.load(level.parent()).revision().version()).isOne();
    }
  }

  @Test
  void aCreateWaitsForADropAboveItAndFindsTheParentMissing() {
    for (Name root : List.of(SCHEMA, CATALOG, METALAKE)) {
      for (Name level : LEVELS.subList(0, LEVELS.indexOf(root))) {
        Name late = level.parent().child("late");
        refused(
            root.level().notFound(),
            () ->
                behind(
                    Step.SNAPSHOT,
                    first -> first.drop(root, CASCADE, ANY),
                    second -> second.create(late, content(late))));
        make(TABLE);
      }
    }
  }

  @Test
  void aCascadeWaitsForACreateBelowItAndLeavesNoOrphan() {
    for (Name root : List.of(CATALOG, METALAKE)) {
      Name late = CATALOG.child("late");
      assertThat(
              this.<Boolean>behind(
                  Step.WRITTEN,
                  first -> first.create(late, Content.EMPTY),
                  second -> second.drop(root, CASCADE, ANY)))
          .isTrue();
      make(TABLE);
      assertThat(catalog.find(late)).isEmpty();
    }
  }

  @Test
  void aPlainDropNeverTakesAChildThatCameAfterItsRead() {
    catalog.drop(TABLE, RESTRICT, ANY);
    refused(
        ErrorCode.NOT_EMPTY,
        () ->
            behind(
                Step.WRITTEN,
                first -> first.create(TABLE, content(TABLE)),
                second -> second.drop(SCHEMA, RESTRICT, ANY)));
    Name other = make(CATALOG.child("s2")).name();
    refused(
        ErrorCode.NOT_EMPTY,
        () ->
            behind(
                Step.WRITTEN,
                first -> rename(first, TABLE, other.child("t")),
                second -> second.drop(other, RESTRICT, ANY)));
    assertThat(catalog.find(other.child("t"))).isPresent();
  }

  @Test
  void theInUseSwitchIsPartOfTheTransaction() {
    Name empty = make(METALAKE.child("empty")).name();
    use(catalog, empty, false);
    SqlCatalog late =
        overtakenBy(
            () -> {
              use(rival, empty, true);
              make(empty.child("s"));
            });
    refused(ErrorCode.CONFLICT, () -> late.drop(empty, RESTRICT, ANY));
    refused(
        ErrorCode.CATALOG_NOT_IN_USE,
        () -> set(overtakenBy(() -> use(rival, empty, false)), empty.child("s"), "v"));
    Name table = SCHEMA.child("late");
    refused(
        ErrorCode.METALAKE_NOT_IN_USE,
        () ->
            behind(
                Step.WRITTEN,
                first -> use(first, METALAKE, false),
                second -> second.create(table, content(table))));
  }

  @Test
  void aCascadeHoldsTheCatalogsBeforeItsSnapshot() {
    refused(
        database == TestDatabase.SQLITE
            ? ErrorCode.METALAKE_NOT_FOUND
            : ErrorCode.CATALOG_NOT_FOUND,
        () ->
            behind(
                Step.SNAPSHOT,
                first -> first.drop(METALAKE, CASCADE, ANY),
                second -> set(second, CATALOG, "v")));
  }

  /** One of the two is told. SQLite has one writer at a time, so there it is the later one. */
  @Test
  void aWriteBelowACascadeIsNeverSilentlyLost() {
    for (Name root : List.of(SCHEMA, CATALOG, METALAKE)) {
      List<Consumer<Catalog>> writes = new ArrayList<>();
      writes.add(in -> set(in, TABLE, "v"));
      writes.add(
          in -> in.commit(List.of(PointerSwap.of(in.load(TABLE), UUID.randomUUID().toString()))));
      if (!root.equals(SCHEMA)) {
        writes.add(in -> set(in, SCHEMA, "v"));
      }
      for (Consumer<Catalog> write : writes) {
        if (database == TestDatabase.SQLITE) {
          refused(
              root.level().notFound(),
              () ->
                  behind(Step.SNAPSHOT, first -> first.drop(root, CASCADE, ANY), returning(write)));
          make(TABLE);
        } else {
          refused(
              ErrorCode.CONFLICT,
              () -> holding(Step.SNAPSHOT, () -> write.accept(rival)).drop(root, CASCADE, ANY));
          assertThat(catalog.find(TABLE)).isPresent();
        }
      }
    }
  }

  @Test
  void ofTwoCommitsOnOnePointerOneWinsInEitherOrderOfTables() {
    Entry a = catalog.load(TABLE);
    Entry b = make(SCHEMA.child("u"));
    refused(
        ErrorCode.CONFLICT,
        () ->
            behind(
                Step.WRITTEN,
                first -> first.commit(List.of(PointerSwap.of(a, "won"), PointerSwap.of(b, "won"))),
                second ->
                    second.commit(List.of(PointerSwap.of(b, "lost"), PointerSwap.of(a, "lost")))));
    assertThat(catalog.list(SCHEMA, Page.ALL))
        .allMatch(entry -> entry.table().metadata().equals(Optional.of("won")));
  }

  @Test
  void aCommitKeepsAPropertyThatWasSetMeanwhile() {
    Entry table = catalog.load(TABLE);
    List<Entry> after =
        behind(
            Step.WRITTEN,
            first -> set(first, TABLE, "kept"),
            second -> second.commit(List.of(PointerSwap.of(table, "v1"))));
    assertThat(after).containsExactly(catalog.load(TABLE));
    assertThat(after.get(0).properties()).containsEntry("k", "kept");
    assertThat(after.get(0).revision().version()).isEqualTo(3);
  }

  @Test
  void aFailedWriteToTheLogRollsAllBack() throws SQLException {
    Entry table = catalog.load(TABLE);
    TestDatabase.execute(url, "ALTER TABLE tarn_event RENAME TO broken");
    refused(ErrorCode.CATALOG_UNAVAILABLE, () -> set(catalog, TABLE, "v"));
    refused(ErrorCode.CATALOG_UNAVAILABLE, () -> catalog.drop(METALAKE, CASCADE, ANY));
    refused(
        ErrorCode.CATALOG_UNAVAILABLE, () -> catalog.commit(List.of(PointerSwap.of(table, "v1"))));
    TestDatabase.execute(url, "ALTER TABLE broken RENAME TO tarn_event");
    assertThat(catalog.load(TABLE)).isEqualTo(table);
  }

  @Test
  void aFollowerMissesNothingThatCommitsLate() {
    List<Event> seen = new ArrayList<>(catalog.changes(0, 100));
    int start = seen.size();
    Runnable follow = () -> seen.addAll(rival.changes(seen.get(seen.size() - 1).cursor(), 100));
    beside(
        first -> set(first, TABLE, "began first"),
        second -> {
          set(second, SCHEMA, "began second");
          follow.run();
        });
    follow.run();
    assertThat(seen).isEqualTo(catalog.changes(0, 100));
    assertThat(seen.subList(start, seen.size()))
        .extracting(Event::name)
        .isEqualTo(
            database == TestDatabase.SQLITE ? List.of(TABLE, SCHEMA) : List.of(SCHEMA, TABLE));
  }

  @Test
  void serversThatStartTogetherMigrateOnce() {
    String fresh = database.newUrl();
    List<CompletableFuture<Entry>> starts =
        IntStream.range(0, 4)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> {
                          try (SqlCatalog started = SqlCatalog.open(fresh, erased::add)) {
                            return started.ensure(SCHEMA);
                          }
                        },
                        task -> new Thread(task).start()))
            .toList();
    assertThat(starts.stream().map(CompletableFuture::join).distinct()).hasSize(1);
  }

  /** The second runs while the first is about to commit; on SQLite it has to wait for it. */
  private void beside(Consumer<Catalog> first, Consumer<Catalog> second) {
    if (database == TestDatabase.SQLITE) {
      behind(Step.WRITTEN, first, returning(second));
    } else {
      first.accept(holding(Step.WRITTEN, () -> second.accept(rival)));
    }
  }

  private static Function<Catalog, Boolean> returning(Consumer<Catalog> work) {
    return in -> {
      work.accept(in);
      return true;
    };
  }
}
