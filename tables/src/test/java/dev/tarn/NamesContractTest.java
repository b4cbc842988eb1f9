package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.TableRef;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Listener;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Schema;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tables by their names in the embedded catalog. */
class NamesContractTest extends Lake {
  private static final String ORDERS = "sales.orders";
  private static final Name NAME = Name.parse(ORDERS, Level.TABLE);
  private Tarn named;

  @BeforeEach
  void home() {
    named = tarn.withHome(folder.resolve("home"));
  }

  private LoadResult load(Tarn by, Format format, String id) {
    return by.load(ORDERS, csv("id", id), new LoadOptions().table(in(format)));
  }

  private List<String> ids(String table) {
    return lines(named.table(table).query("select id from t order by 1"));
  }

  private List<String> folders() {
    return named.storage().list(Location.of(folder.resolve("home/warehouse/sales")));
  }

  private static void refused(ErrorCode code, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }

  /** Runs an action once, when the next write is about to commit. */
  private Tarn interrupted(Runnable action) {
    AtomicBoolean first = new AtomicBoolean(true);
    return named.withListener(
        new Listener() {
          @Override
          public void progress(String step, double fraction) {
            if (step.equals("Committing") && first.getAndSet(false)) {
              action.run();
            }
          }
        });
  }

  @Contract
  void twoFirstLoadsOfOneNameEndInOneTable(Format format) {
    LoadResult late = load(interrupted(() -> load(named, format, "1")), format, "2");
    assertThat(late.status()).isEqualTo(LoadResult.Status.COMMITTED);
    assertThat(ids(ORDERS)).containsExactly("1", "2");
    assertThat(folders()).hasSize(1);

    Table table = named.table(ORDERS);
    table.load(csv("id", "3"), new LoadOptions());
    table.optimize(new OptimizeOptions().rewriteAll());
    assertThat(ids("default.default.sales.orders")).containsExactly("1", "2", "3");
    assertThat(named.catalog().load(NAME).table().metadata().isPresent())
        .isEqualTo(format == Format.ICEBERG);

    named.catalog().drop(NAME, DropMode.RESTRICT, Optional.empty());
    assertThat(ids(table.location().toString())).containsExactly("1", "2", "3");
    named.create(ORDERS, Schema.parse("id bigint"), in(format));
    assertThat(ids(ORDERS)).isEmpty();
    named.catalog().purge(NAME, Optional.empty());
    assertThat(folders()).containsExactly(table.location().name());
  }

  @Test
  void aRefusedLoadLeavesNeitherNameNorFolder() {
    refused(
        ErrorCode.INVALID_LAYOUT,
        () ->
            named.load(
                ORDERS,
                csv("id", "1"),
                new LoadOptions().table(new TableOptions().zorderBy("nope"))));
    refused(
        ErrorCode.CATALOG_NOT_FOUND,
        () -> named.load("typo." + ORDERS, csv("id", "1"), new LoadOptions()));
    refused(
        ErrorCode.INVALID_USAGE, () -> named.load("pom.xml", csv("id", "1"), new LoadOptions()));
    assertThat(named.catalog().changes(0, 10)).isEmpty();
    assertThat(folders()).isEmpty();
  }

  @Test
  void icebergCommitsMeetAtThePointerAndStopWithTheName() {
    load(named, Format.ICEBERG, "1");
    load(interrupted(() -> load(named, Format.ICEBERG, "2")), Format.ICEBERG, "3");
    String path = named.table(ORDERS).location().toString();
    refused(ErrorCode.UNSUPPORTED, () -> named.load(path, csv("id", "4"), new LoadOptions()));
    refused(
        ErrorCode.TABLE_EXISTS, () -> named.register(NAME.sibling("twin"), path, Content.EMPTY));

    Tarn late = interrupted(() -> named.catalog().drop(NAME, DropMode.RESTRICT, Optional.empty()));
    refused(ErrorCode.TABLE_NOT_FOUND, () -> load(late, Format.ICEBERG, "5"));
    named.register(NAME, path, Content.EMPTY);
    load(named, Format.ICEBERG, "6");
    assertThat(ids(ORDERS)).containsExactly("1", "2", "3", "6");
  }

  @Contract
  void aRegisteredTableStaysOneTableByNameAndByPath(Format format) {
    make(in(format), csv("id", "1"));
    named.catalog().ensure(NAME.parent());
    Entry entry = named.register(NAME, path(), Content.EMPTY);
    load(named, format, "2");
    load(LoadOptions.Mode.APPEND, csv("id", "3"));
    assertThat(ids(ORDERS)).containsExactly("1", "2", "3").isEqualTo(ids(path()));
    refused(ErrorCode.UNSUPPORTED, () -> named.catalog().purge(NAME, Optional.empty()));

    named.storage().deleteTree(entry.table().location());
    refused(ErrorCode.TABLE_DAMAGED, () -> load(named, format, "4"));
  }

  @Test
  void anAdoptedTableTakesCommitsByNameOnly() {
    make(in(Format.ICEBERG), csv("id", "1"));
    named.catalog().ensure(NAME.parent());
    named.register(NAME, path(), Content.EMPTY);
    named.adopt(NAME);
    refused(ErrorCode.UNSUPPORTED, () -> load(LoadOptions.Mode.APPEND, csv("id", "2")));
    load(named, Format.ICEBERG, "3");
    assertThat(ids(ORDERS)).containsExactly("1", "3");
  }

  @Contract
  void aTableAndItsEntryChangeTogetherOrNotAtAll(Format format) {
    load(named, format, "1");
    Catalog catalog = named.catalog();
    Entry read = catalog.load(NAME);
    Name wanted = NAME.parent().child("wanted");
    List<Edit> rename = List.of(new Edit.Rename(wanted));
    Alteration set = new Alteration().property("a", "b");

    refused(
        ErrorCode.INVALID_LAYOUT,
        () -> named.alter(read, new Alteration().addColumn("n int not null"), rename));
    catalog.create(wanted, read.content());
    refused(ErrorCode.TABLE_EXISTS, () -> named.alter(read, set, rename));
    assertThat(catalog.load(NAME)).isEqualTo(read);
    catalog.drop(wanted, DropMode.RESTRICT, Optional.empty());
    Entry edited =
        catalog.alter(NAME, List.of(new Edit.SetComment(Optional.of("c"))), Optional.empty());
    refused(ErrorCode.CONFLICT, () -> named.alter(read, set, rename));
    assertThat(named.table(ORDERS).definition().properties()).doesNotContainKey("a");

    Entry after = named.alter(edited, set, rename);
    assertThat(after).isEqualTo(catalog.load(wanted));
    assertThat(after.revision().version()).isEqualTo(edited.revision().version() + 1);
    assertThat(named.definition(after).properties()).containsEntry("a", "b");
    assertThat(ids("sales.wanted")).containsExactly("1");
  }

  @Test
  void anAlterThatHasLandedIsNotFailedByARename() {
    load(named, Format.ICEBERG, "1");
    Catalog real = named.catalog();
    Name moved = NAME.parent().child("moved");
    Catalog renaming =
        (Catalog)
            Proxy.newProxyInstance(
                Catalog.class.getClassLoader(),
                new Class<?>[] {Catalog.class},
                (proxy, method, arguments) -> {
                  Object result = method.invoke(real, arguments);
                  if (method.getName().equals("commit")) {
                    real.alter(NAME, List.of(new Edit.Rename(moved)), Optional.empty());
                  }
                  return result;
                });
    Entry after =
        named
            .withCatalog(renaming)
            .alter(real.load(NAME), new Alteration().property("a", "b"), List.of());
    assertThat(named.definition(after).properties()).containsEntry("a", "b");
    assertThat(real.load(moved).table()).isEqualTo(after.table());
  }

  @Test
  void aFolderWithTwoHistoriesIsNotVacuumed() {
    load(named, Format.ICEBERG, "1");
    TableRef first = named.catalog().load(NAME).table();
    Name twin = NAME.parent().child("twin");
    named
        .catalog()
        .create(
            twin,
            Content.of(new TableRef(first.format(), first.location(), false, first.metadata())));
    load(named, Format.ICEBERG, "2");

    refused(ErrorCode.UNSUPPORTED, () -> named.table("sales.twin").vacuum(Duration.ZERO));
    refused(ErrorCode.UNSUPPORTED, () -> named.table(ORDERS).planVacuum(Duration.ZERO));
    named.catalog().drop(twin, DropMode.RESTRICT, Optional.empty());
    named.table(ORDERS).vacuum(Duration.ZERO);
    assertThat(ids(ORDERS)).containsExactly("1", "2");
  }
}
