package dev.tarn.catalog.sql;

import static dev.tarn.catalog.DropMode.CASCADE;
import static dev.tarn.catalog.DropMode.RESTRICT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.catalog.Content;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Event;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.catalog.Revision;
import dev.tarn.catalog.TableRef;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every database must do alike, one caller at a time. */
class CatalogContractTest extends Fixture {
  private static final List<Name> LEVELS = List.of(TABLE, SCHEMA, CATALOG, METALAKE);

  @Test
  void keepsWhatItIsGivenAndWhoGaveIt() {
    Content content =
        Content.EMPTY
            .withComment(Optional.of("it's \"ü\" \\ 🙂; --"))
            .withProvider("lakehouse-iceberg")
            .withProperties(
                Map.of("", "?", "a\n\"", "{\"b\":[]}", "k".repeat(60_000), "v".repeat(100_000)));
    Entry made = catalog.as("loader").create(METALAKE.child("other"), content);
    assertThat(rival.load(made.name())).isEqualTo(made);
    assertThat(made.content()).isEqualTo(content);
    assertThat(made.created().user()).isEqualTo("loader");
    assertThat(made.modified()).isEmpty();

    Entry altered =
        catalog
            .as("editor")
            .alter(
                made.name(),
                List.of(
                    new Edit.RemoveProperty(""),
                    new Edit.RemoveProperty("absent"),
                    new Edit.SetComment(Optional.empty())),
                ANY);
    assertThat(rival.load(made.name())).isEqualTo(altered);
    assertThat(altered.properties()).hasSize(2);
    assertThat(altered.comment()).isEmpty();
    assertThat(altered.created()).isEqualTo(made.created());
    assertThat(altered.modified().orElseThrow().user()).isEqualTo("editor");
  }

  @Test
  void namesAreExactAndListedInPagesByTheirBytes() {
    List<String> names =
        List.of(
            "%",
            "'; DROP TABLE tarn_entry; --",
            "A",
            "a",
            "a ",
            "a.b/c",
            "t",
            "á",
            "語".repeat(255),
            "🙂");
    names.stream()
        .filter(name -> !name.equals("t"))
        .sorted(Comparator.reverseOrder())
        .forEach(name -> make(SCHEMA.child(name)));
    List<String> paged = new ArrayList<>();
    for (List<String> page = catalog.names(SCHEMA, new Page("", 3));
        !page.isEmpty();
        page = catalog.names(SCHEMA, new Page(paged.get(paged.size() - 1), 3))) {
      assertThat(page).hasSizeLessThan(4);
      paged.addAll(page);
    }
    assertThat(paged).isEqualTo(names);
    assertThat(catalog.list(SCHEMA, Page.ALL))
        .isEqualTo(names.stream().map(name -> catalog.load(SCHEMA.child(name))).toList());
    assertThat(catalog.names(Name.ROOT, Page.ALL)).containsExactly("m");

    catalog.create(
        SCHEMA.child("d"),
        Content.of(new TableRef(Format.DELTA, Location.parse("/d"), false, Optional.empty())));
    assertThat(catalog.tableNames(SCHEMA, Format.DELTA, Page.ALL)).containsExactly("d");
    assertThat(catalog.tableNames(SCHEMA, Format.ICEBERG, new Page("a.b/c", 1)))
        .containsExactly("t");
  }

  @Test
  void saysWhichLevelIsMissingOrTaken() {
    for (Name name : LEVELS) {
      refused(name.level().exists(), () -> catalog.create(name, content(name)));
      List<String> parts = new ArrayList<>(TABLE.parts());
      parts.set(name.parts().size() - 1, "missing");
      Name missing = new Name(parts);
      refused(name.level().notFound(), () -> catalog.load(missing));
      refused(name.level().notFound(), () -> set(catalog, missing, "v"));
      assertThat(catalog.find(missing)).isEmpty();
      assertThat(catalog.drop(missing, CASCADE, ANY)).isFalse();
    }
    refused(ErrorCode.SCHEMA_NOT_FOUND, () -> catalog.names(CATALOG.child("x"), Page.ALL));
    refused(ErrorCode.INVALID_USAGE, () -> catalog.create(SCHEMA.child("x"), Content.EMPTY));
    refused(ErrorCode.INVALID_USAGE, () -> catalog.drop(Name.ROOT, CASCADE, ANY));
  }

  @Test
  void anExpectedRevisionMustBeTheCurrentOneOfTheSameEntry() {
    for (Name name : LEVELS) {
      Optional<Revision> first = Optional.of(catalog.load(name).revision());
      Entry second = catalog.alter(name, List.of(new Edit.SetProperty("k", "v")), first);
      assertThat(second.revision()).isEqualTo(new Revision(first.get().id(), 2));
      refused(ErrorCode.CONFLICT, () -> catalog.alter(name, List.of(), first));
      refused(ErrorCode.CONFLICT, () -> catalog.drop(name, CASCADE, first));
      assertThat(catalog.drop(name, CASCADE, Optional.of(second.revision()))).isTrue();
      assertThat(make(name).revision().version()).isOne();
      refused(ErrorCode.CONFLICT, () -> catalog.drop(name, CASCADE, first));
    }
  }

  @Test
  void aRenameKeepsTheIdAndTheChildren() {
    Name moved = make(CATALOG.child("s2")).name().child("u");
    Revision before = catalog.load(TABLE).revision();
    assertThat(rename(catalog, TABLE, moved).revision()).isEqualTo(new Revision(before.id(), 2));
    assertThat(catalog.find(TABLE)).isEmpty();
    make(TABLE);
    refused(
        ErrorCode.TABLE_EXISTS,
        () ->
            catalog.alter(
                TABLE, List.of(new Edit.SetProperty("k", "v"), new Edit.Rename(moved)), ANY));
    assertThat(catalog.load(TABLE).properties()).isEmpty();
    refused(
        ErrorCode.SCHEMA_NOT_FOUND, () -> rename(catalog, TABLE, CATALOG.child("x").child("t")));
    refused(ErrorCode.INVALID_USAGE, () -> rename(catalog, TABLE, Name.of("m", "c2", "s", "t")));
    refused(ErrorCode.INVALID_USAGE, () -> rename(catalog, SCHEMA, TABLE));
    rename(catalog, METALAKE, Name.of("n"));
    assertThat(catalog.load(Name.of("n", "c", "s2", "u")).revision().id()).isEqualTo(before.id());
    assertThat(catalog.changes(0, 100))
        .filteredOn(event -> event.formerName().isPresent())
        .extracting(event -> event.formerName().orElseThrow())
        .containsExactly(TABLE, METALAKE);
  }

  @Test
  void nothingWorksBelowAnEntryOutOfUse() {
    Entry table = catalog.load(TABLE);
    for (Name name : List.of(METALAKE, CATALOG)) {
      ErrorCode code =
          name.equals(METALAKE) ? ErrorCode.METALAKE_NOT_IN_USE : ErrorCode.CATALOG_NOT_IN_USE;
      assertThat(use(catalog, name, true).revision().version()).isOne();
      use(catalog, name, false);
      assertThat(catalog.load(name).inUse()).isFalse();
      refused(code, () -> set(catalog, name, "v"));
      refused(code, () -> catalog.list(name, Page.ALL));
      refused(code, () -> catalog.find(TABLE));
      refused(code, () -> catalog.create(name.child("x"), Content.EMPTY));
      refused(code, () -> catalog.drop(SCHEMA, CASCADE, ANY));
      refused(code, () -> catalog.commit(List.of(PointerSwap.of(table, "v1"))));
      use(catalog, name, true);
    }
    assertThat(catalog.load(TABLE)).isEqualTo(table);
    refused(ErrorCode.INVALID_USAGE, () -> use(catalog, SCHEMA, false));
  }

  @Test
  void aRefusedDropLeavesTheEntryAsItWas() {
    Entry schema = catalog.load(SCHEMA);
    refused(ErrorCode.NOT_EMPTY, () -> catalog.drop(SCHEMA, RESTRICT, ANY));
    assertThat(catalog.load(SCHEMA)).isEqualTo(schema);
    for (Name name : List.of(CATALOG, METALAKE)) {
      refused(ErrorCode.IN_USE, () -> catalog.drop(name, RESTRICT, ANY));
      Entry disabled = use(catalog, name, false);
      refused(ErrorCode.NOT_EMPTY, () -> catalog.drop(name, RESTRICT, ANY));
      assertThat(catalog.load(name)).isEqualTo(disabled);
      use(catalog, name, true);
    }
    for (Name name : LEVELS) {
      if (name.level().hasSwitch()) {
        use(catalog, name, false);
      }
      assertThat(catalog.drop(name, RESTRICT, ANY)).isTrue();
    }
    assertThat(erased).isEmpty();
  }

  @Test
  void aCascadeDropsAllBelowAndNothingBesideAndNoData() {
    Map<Name, Content> many = new HashMap<>();
    IntStream.range(0, 1_100)
        .mapToObj(i -> SCHEMA.child("t" + i))
        .forEach(name -> many.put(name, content(name)));
    catalog.commit(List.of(), many);
    make(Name.of("m", "c2", "s", "t"));
    Entry beside = make(Name.of("n", "c", "s", "t"));
    assertThat(catalog.drop(METALAKE, CASCADE, ANY)).isTrue();
    assertThat(catalog.names(Name.ROOT, Page.ALL)).containsExactly("n");
    assertThat(catalog.load(beside.name())).isEqualTo(beside);
    assertThat(erased).isEmpty();
  }

  @Test
  void onlyAFolderThatTheCatalogMadeForOneTableIsPurged() {
    Location folder = catalog.load(TABLE).table().location();
    Name other = SCHEMA.child("other");
    for (TableRef sharing :
        List.of(
            new TableRef(Format.DELTA, folder, false, Optional.empty()),
            new TableRef(Format.DELTA, folder.resolve("inner"), false, Optional.empty()),
            new TableRef(
                Format.ICEBERG,
                Location.parse("/far"),
                false,
                Optional.of("file:" + folder + "/metadata/1.json")))) {
      catalog.create(other, Content.of(sharing));
      refused(ErrorCode.UNSUPPORTED, () -> catalog.purge(other, ANY));
      refused(ErrorCode.UNSUPPORTED, () -> catalog.purge(TABLE, ANY));
      assertThat(catalog.drop(other, RESTRICT, ANY)).isTrue();
    }
    assertThat(erased).isEmpty();
    catalog.create(
        other,
        Content.of(
            new TableRef(Format.HUDI, Location.parse(folder + "2"), false, Optional.empty())));
    assertThat(catalog.purge(TABLE, ANY)).isTrue();
    assertThat(catalog.purge(TABLE, ANY)).isFalse();
    assertThat(erased).containsExactly(folder);
  }

  @Test
  void aTableThatMovesIsNoLongerTheCatalogsToPurge() {
    long id = catalog.load(TABLE).revision().id();
    catalog.commit(List.of(new PointerSwap(TABLE, id, "v0", "v1", Location.parse("/precious"))));
    refused(ErrorCode.UNSUPPORTED, () -> catalog.purge(TABLE, ANY));
    assertThat(erased).isEmpty();
  }

  @Test
  void aCommitMovesAllPointersOrNone() {
    Entry first = catalog.load(TABLE);
    Entry second = make(SCHEMA.child("u"));
    Name fresh = SCHEMA.child("fresh");
    Entry moved = rival.commit(List.of(PointerSwap.of(second, "v1"))).get(0);
    refused(
        ErrorCode.CONFLICT,
        () ->
            catalog.commit(
                List.of(PointerSwap.of(first, "a"), PointerSwap.of(second, "b")),
                Map.of(fresh, content(fresh))));
    refused(
        ErrorCode.INVALID_USAGE,
        () -> catalog.commit(List.of(PointerSwap.of(first, "a"), PointerSwap.of(first, "b"))));
    assertThat(catalog.list(SCHEMA, Page.ALL)).containsExactly(first, moved);

    set(rival, TABLE, "kept");
    List<Entry> after =
        catalog.commit(
            List.of(PointerSwap.of(moved, "b"), PointerSwap.of(first, "a")),
            Map.of(fresh, content(fresh)));
    assertThat(after)
        .extracting(entry -> entry.table().metadata().orElseThrow())
        .containsExactly("b", "a", "v0");
    assertThat(catalog.list(SCHEMA, Page.ALL)).containsExactlyInAnyOrderElementsOf(after);
    assertThat(catalog.load(TABLE).properties()).containsEntry("k", "kept");
  }

  @Test
  void aCommitNeverLandsOnAnotherTableOfTheSameName() {
    Entry old = catalog.load(TABLE);
    catalog.drop(TABLE, RESTRICT, ANY);
    make(TABLE);
    refused(ErrorCode.TABLE_NOT_FOUND, () -> catalog.commit(List.of(PointerSwap.of(old, "v1"))));
  }

  @Test
  void anOverwriteAdvancesTheVersion() {
    Entry before = catalog.load(TABLE);
    TableRef other =
        new TableRef(Format.ICEBERG, Location.parse("/other"), false, Optional.of("w0"));
    assertThat(catalog.alter(TABLE, List.of(new Edit.SetTable(other)), ANY).revision().version())
        .isEqualTo(2);
    refused(
        ErrorCode.CONFLICT, () -> catalog.alter(TABLE, List.of(), Optional.of(before.revision())));
    refused(ErrorCode.CONFLICT, () -> catalog.commit(List.of(PointerSwap.of(before, "v1"))));
    assertThat(catalog.load(TABLE).table()).isEqualTo(other);
  }

  @Test
  void aFollowerIsToldWhenItsPlaceWasTrimmed() {
    try (SqlCatalog log = SqlCatalog.open(database.newUrl(), erased::add)) {
      log.ensure(SCHEMA);
      assertThat(log.changes(1, 1)).extracting(Event::name).containsExactly(CATALOG);
      assertThat(log.trimChanges(Instant.EPOCH)).isZero();
      assertThat(log.trimChanges(Instant.now().plusSeconds(3600))).isEqualTo(3);
      set(log, SCHEMA, "v");
      refused(ErrorCode.CURSOR_EXPIRED, () -> log.changes(2, 10));
      refused(ErrorCode.CURSOR_EXPIRED, () -> log.changes(Long.MAX_VALUE, 10));
      assertThat(log.changes(3, 10))
          .isEqualTo(log.changes(0, 10))
          .extracting(Event::cursor)
          .containsExactly(4L);
      assertThat(log.changes(4, 10)).isEmpty();
    }
  }

  @Test
  void aDatabaseOfANewerTarnIsRefused() throws Exception {
    TestDatabase.execute(url, "INSERT INTO tarn_migration VALUES (999, 0)");
    refused(ErrorCode.UNSUPPORTED, () -> SqlCatalog.open(url, erased::add));
  }

  @Test
  void aFolderThatAnotherNameReachesByALinkIsNotPurged(@TempDir Path disk) throws IOException {
    Path real = Files.createDirectory(disk.resolve("real"));
    Location link = Location.of(Files.createSymbolicLink(disk.resolve("link"), real));
    Name made = SCHEMA.child("made");
    Name alias = SCHEMA.child("alias");
    catalog.create(
        made, Content.of(new TableRef(Format.DELTA, Location.of(real), true, Optional.empty())));
    catalog.create(alias, Content.of(new TableRef(Format.DELTA, link, false, Optional.empty())));
    refused(ErrorCode.UNSUPPORTED, () -> catalog.purge(made, ANY));
    catalog.drop(alias, RESTRICT, ANY);
    assertThat(catalog.purge(made, ANY)).isTrue();
    assertThat(erased).containsExactly(Location.of(real));
  }

  @Test
  void editsAroundWorkThatFailsAreUndone() {
    Entry read = catalog.load(TABLE);
    List<Edit> rename = List.of(new Edit.Rename(SCHEMA.child("u")));
    Runnable failing =
        () -> {
          throw Refusals.invalid("no");
        };
    refused(
        ErrorCode.INVALID_USAGE,
        () -> catalog.alterAround(TABLE, rename, read.revision(), failing));
    assertThat(catalog.list(SCHEMA, Page.ALL)).containsExactly(read);
    set(rival, TABLE, "first");
    refused(ErrorCode.CONFLICT, () -> catalog.alterAround(TABLE, rename, read.revision(), failing));
  }
}
