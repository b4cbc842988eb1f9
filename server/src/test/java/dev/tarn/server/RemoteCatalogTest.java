package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.LoadOptions;
import dev.tarn.Tarn;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.catalog.Revision;
import dev.tarn.catalog.TableRef;
import dev.tarn.catalog.Warehouse;
import dev.tarn.catalog.remote.RemoteCatalog;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteCatalogTest {
  private static final Name TABLE = Name.of("m", "c", "a.b/ü 🙂", "t");
  private static final Optional<Revision> ANY = Optional.empty();

  @TempDir Path folder;

  private static void fails(ErrorCode code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }

  private static Content table(Location location) {
    return Content.of(
        new TableRef(Format.ICEBERG, location, true, Optional.of(location + "/0.json")));
  }

  @Test
  void everyCallGivesWhatTheDatabaseHolds() {
    try (TestServer server = new TestServer(folder);
        RemoteCatalog remote = RemoteCatalog.connect(server.uri(), Optional.empty());
        Catalog direct = server.tarn().openCatalog(Optional.empty())) {
      remote.ensure(TABLE.parent());
      Location location = Warehouse.newFolder(remote, TABLE, remote.warehouse());
      Entry made =
          remote.create(
              TABLE,
              table(location).withComment(Optional.of("c")).withProperties(Map.of("a", "1")));
      assertThat(direct.load(TABLE)).isEqualTo(made).isEqualTo(remote.load(TABLE));
      fails(ErrorCode.TABLE_EXISTS, () -> remote.create(TABLE, table(location)));

      List<PointerSwap> swap = List.of(PointerSwap.of(made, location + "/1.json"));
      assertThat(remote.commit(swap)).containsExactly(direct.load(TABLE));
      fails(ErrorCode.CONFLICT, () -> remote.commit(swap));
      fails(
          ErrorCode.CONFLICT,
          () -> remote.drop(TABLE, DropMode.RESTRICT, Optional.of(made.revision())));

      Name moved = TABLE.parent().child("u");
      Entry altered =
          remote.alter(
              TABLE,
              List.of(
                  new Edit.SetProperty("b", "2"),
                  new Edit.RemoveProperty("a"),
                  new Edit.SetComment(Optional.empty()),
                  new Edit.SetTable(made.table()),
                  new Edit.Rename(moved)),
              ANY);
      assertThat(altered.content()).isEqualTo(table(location).withProperties(Map.of("b", "2")));
      assertThat(remote.find(TABLE)).isEmpty();
      assertThat(remote.list(TABLE.parent(), Page.ALL)).containsExactly(direct.load(moved));
      assertThat(remote.names(TABLE.parent(), new Page("t", 1))).containsExactly("u");
      assertThat(remote.purge(moved, ANY)).isTrue();
      assertThat(remote.purge(moved, ANY)).isFalse();
      assertThat(remote.alter(Name.of("m"), List.of(new Edit.SetInUse(false)), ANY).inUse())
          .isFalse();
      fails(ErrorCode.METALAKE_NOT_IN_USE, () -> remote.load(TABLE.parent()));
      assertThat(remote.changes(1, 100)).isNotEmpty().isEqualTo(direct.changes(1, 100));
    }
  }

  @Test
  void aClientCanNeitherNameNorPurgeWhatIsNotItsOwn() throws IOException {
    try (TestServer server = new TestServer(folder);
        RemoteCatalog remote = RemoteCatalog.connect(server.uri(), Optional.empty());
        Catalog direct = server.tarn().openCatalog(Optional.empty())) {
      remote.ensure(TABLE.parent());
      Path kept = Files.createDirectories(folder.resolve("t-0123456789ab"));
      Location outside = Location.of(kept);
      fails(ErrorCode.INVALID_USAGE, () -> remote.create(TABLE, table(outside)));
      fails(
          ErrorCode.INVALID_USAGE,
          () -> remote.create(TABLE, table(remote.warehouse().resolve("sales"))));

      Entry entry =
          direct.create(TABLE, table(outside).withProperties(Map.of("password", "hunter2")));
      assertThat(remote.load(TABLE).properties()).containsEntry("password", "(hidden)");
      fails(
          ErrorCode.INVALID_USAGE,
          () -> remote.commit(List.of(PointerSwap.of(entry, outside + "/1.json"))));
      fails(
          ErrorCode.INVALID_USAGE,
          () -> remote.alter(TABLE, List.of(new Edit.SetTable(entry.table())), ANY));
      fails(ErrorCode.INVALID_USAGE, () -> remote.purge(TABLE, ANY));
      assertThat(direct.load(TABLE)).isEqualTo(entry);
      assertThat(kept).exists();
    }
  }

  @Test
  void loadsAndQueriesByNameThroughTheServer() throws IOException {
    try (TestServer server = new TestServer(folder);
        RemoteCatalog remote = RemoteCatalog.connect(server.uri(), Optional.empty())) {
      Tarn tarn = Tarn.open().withHome(folder.resolve("client")).withCatalog(remote);
      List<Input> rows =
          List.of(Input.path(Files.writeString(folder.resolve("a.csv"), "id\n1\n2\n").toString()));
      tarn.load("sales.orders", rows, new LoadOptions());
      tarn.load("sales.orders", rows, new LoadOptions());
      assertThat(server.tarn().table("sales.orders").describe().rows()).isEqualTo(4);
      assertThat(tarn.table("sales.orders").location().toPath()).startsWith(server.warehouse());
    }
  }

  @Test
  void aWriteThatGetsNoAnswerHasAnUnknownOutcome() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
      AtomicInteger calls = new AtomicInteger();
      new Thread(() -> hangUp(silent, calls)).start();
      Catalog remote =
          RemoteCatalog.connect(
              URI.create("http://127.0.0.1:" + silent.getLocalPort()), Optional.empty());
      fails(ErrorCode.COMMIT_UNKNOWN, () -> remote.create(Name.of("m"), Content.EMPTY));
      assertThat(calls).hasValue(1);
      fails(ErrorCode.CATALOG_UNAVAILABLE, () -> remote.find(Name.of("m")));
    }
  }

  private static void hangUp(ServerSocket server, AtomicInteger calls) {
    while (!server.isClosed()) {
      try (Socket caller = server.accept()) {
        if (caller.getInputStream().read() >= 0) {
          calls.incrementAndGet();
        }
      } catch (IOException e) {
        return;
      }
    }
  }
}
