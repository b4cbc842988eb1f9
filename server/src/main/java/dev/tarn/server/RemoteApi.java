package dev.tarn.server;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.DropMode;
import dev.tarn.catalog.Edit;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Page;
import dev.tarn.catalog.PointerSwap;
import dev.tarn.catalog.TableRef;
import dev.tarn.catalog.remote.Call;
import dev.tarn.catalog.remote.Decoding;
import dev.tarn.catalog.remote.Encoding;
import dev.tarn.catalog.remote.Members;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Secrets;
import dev.tarn.server.http.Api;
import dev.tarn.server.http.Bodies;
import dev.tarn.server.http.Failure;
import dev.tarn.server.http.Warehouses;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.router.JavalinDefaultRoutingApi;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Answers Tarn's own client, {@link dev.tarn.catalog.remote.RemoteCatalog}, call for call. */
final class RemoteApi implements Api {
  /** The ending of every folder that {@link Warehouse#newFolder} chooses. */
  private static final Pattern CHOSEN_FOLDER = Pattern.compile("[\\w-]+-[0-9a-f]{12}");

  private final Catalog catalog;
  private final Warehouses warehouses;

  RemoteApi(Catalog catalog, Warehouses warehouses) {
    this.catalog = catalog;
    this.warehouses = warehouses;
  }

  @Override
  public String prefix() {
    return Call.PREFIX;
  }

  @Override
  public void mount(JavalinDefaultRoutingApi routes) {
    for (Call call : Call.values()) {
      routes.post(
          call.path(),
          request -> Bodies.write(request, answer(call, new Members(Bodies.read(request)))));
    }
  }

  @Override
  public boolean onlyReads(Context request) {
    return Arrays.stream(Call.values())
        .anyMatch(call -> call.onlyReads() && call.path().equals(request.path()));
  }

  @Override
  public void fail(Context request, Failure failure) {
    ErrorCode code =
        failure
            .code()
            .orElse(failure.status() < 500 ? ErrorCode.INVALID_USAGE : ErrorCode.INTERNAL);
    Bodies.write(
        request.status(failure.status()),
        Encoding.object().put("error", code.name()).put("message", failure.message()));
  }

  private ObjectNode answer(Call call, Members body) {
    ObjectNode reply = Encoding.object();
    return switch (call) {
      case WAREHOUSE -> reply.put("warehouse", warehouses.first().toString());
      case FIND ->
          reply.set("entry", catalog.find(Decoding.name(body)).map(RemoteApi::json).orElse(null));
      case LOAD -> reply.set("entry", json(catalog.load(Decoding.name(body))));
      case LIST -> entries(catalog.list(Decoding.name(body), page(body)));
      case NAMES ->
          reply.set("names", Encoding.texts(catalog.names(Decoding.name(body), page(body))));
      case CHANGES ->
          reply.set(
              "changes",
              Encoding.array(
                  catalog.changes(body.number("after"), body.smallNumber("limit")),
                  Encoding::event));
      case CREATE -> reply.set("entry", json(create(body)));
      case ALTER -> reply.set("entry", json(alter(body)));
      case DROP ->
          reply.put(
              "dropped",
              catalog.drop(
                  Decoding.name(body),
                  body.choice("mode", DropMode.class),
                  Decoding.revision(body)));
      case PURGE ->
          reply.put(
              "dropped", warehouses.purge(catalog, Decoding.name(body), Decoding.revision(body)));
      case COMMIT -> entries(commit(body));
    };
  }

  private Entry create(Members body) {
    Content content = Decoding.content(body.object("content"));
    warehouses.admitParentProperties(content.properties());
    content.table().ifPresent(this::admit);
    return catalog.create(Decoding.name(body), content);
  }

  private Entry alter(Members body) {
    List<Edit> edits = body.objects("edits").stream().map(Decoding::edit).toList();
    for (Edit edit : edits) {
      if (edit instanceof Edit.SetProperty set) {
        warehouses.admitParentProperties(Map.of(set.key(), set.value()));
      } else if (edit instanceof Edit.SetTable set) {
        admit(set.table());
      }
    }
    return catalog.alter(Decoding.name(body), edits, Decoding.revision(body));
  }

  private List<Entry> commit(Members body) {
    List<PointerSwap> swaps = body.objects("swaps").stream().map(Decoding::swap).toList();
    for (PointerSwap swap : swaps) {
      warehouses.admit(swap.location().toString());
      warehouses.admit(swap.next());
    }
    return catalog.commit(swaps);
  }

  private void admit(TableRef table) {
    warehouses.admit(table.location().toString());
    table.metadata().ifPresent(warehouses::admit);
    // Or a client could have any folder of the warehouse purged, by calling it a managed table.
    if (table.managed() && !CHOSEN_FOLDER.matcher(table.location().name()).matches()) {
      throw new ForbiddenResponse(
          "only a folder that the catalog chose can be managed. Register the table instead.");
    }
  }

  private static Page page(Members body) {
    return new Page(body.text("after"), body.smallNumber("limit"));
  }

  private static ObjectNode entries(List<Entry> entries) {
    return Encoding.object().set("entries", Encoding.array(entries, RemoteApi::json));
  }

  private static ObjectNode json(Entry entry) {
    return Encoding.entry(
        new Entry(
            entry.name(),
            entry.revision(),
            entry.inUse(),
            entry.content().withProperties(Secrets.hidden(entry.properties())),
            entry.created(),
            entry.modified()));
  }
}
