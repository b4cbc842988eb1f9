package dev.tarn.server.gravitino;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.Tarn;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Event;
import dev.tarn.catalog.remote.Encoding;
import dev.tarn.server.http.Api;
import dev.tarn.server.http.Bodies;
import dev.tarn.server.http.Failure;
import dev.tarn.server.http.Warehouses;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.router.JavalinDefaultRoutingApi;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The routes under {@code /api}. */
public final class GravitinoApi implements Api {
  /** Gravitino's clients refuse a server older than they are, so this is the API's release. */
  private static final String RELEASE = "2.0.0";

  private static final Pattern UNKNOWN_VERSION =
      Pattern.compile("application/vnd\\.gravitino\\.v(?![12]\\+)\\d+\\+json");
  private static final int MAX_CHANGES = 1000;

  private static final String METALAKES = "/api/metalakes";
  private static final String METALAKE = METALAKES + "/{metalake}";
  private static final String CATALOG = METALAKE + "/catalogs/{catalog}";
  private static final String SCHEMA = CATALOG + "/schemas/{schema}";
  private static final String TABLE = SCHEMA + "/tables/{table}";

  private final Catalog catalog;
  private final Containers containers;
  private final Tables tables;

  public GravitinoApi(Tarn tarn, Catalog catalog, Warehouses warehouses) {
    this.catalog = catalog;
    this.containers = new Containers(catalog, warehouses);
    this.tables = new Tables(tarn, catalog, warehouses);
  }

  @Override
  public String prefix() {
    return "/api";
  }

  @Override
  public void mount(JavalinDefaultRoutingApi routes) {
    routes.get("/api/version", answer(request -> version()));
    routes.get("/api/changes", answer(this::changes));
    for (String children : List.of(METALAKES, METALAKE + "/catalogs", CATALOG + "/schemas")) {
      routes.get(children, answer(containers::list));
      routes.post(children, answer(containers::create));
    }
    routes.post(METALAKE + "/catalogs/testConnection", answer(containers::tryCreate));
    for (String entry : List.of(METALAKE, CATALOG, SCHEMA)) {
      routes.get(entry, answer(containers::load));
      routes.put(entry, answer(containers::alter));
      routes.delete(entry, answer(containers::drop));
    }
    routes.patch(METALAKE, answer(containers::setInUse));
    routes.patch(CATALOG, answer(containers::setInUse));
    routes.get(SCHEMA + "/tables", answer(containers::list));
    routes.post(SCHEMA + "/tables", answer(tables::create));
    routes.get(TABLE, answer(tables::load));
    routes.put(TABLE, answer(tables::alter));
    routes.delete(TABLE, answer(tables::drop));
  }

  @Override
  public void fail(Context request, Failure failure) {
    Errors.send(request, failure);
  }

  private static Handler answer(Function<Request, ObjectNode> route) {
    return http -> {
      String accepted = String.valueOf(http.header("Accept"));
      String version = accepted.contains("vnd.gravitino") ? accepted : http.contentType();
      if (version != null && UNKNOWN_VERSION.matcher(version).find()) {
        throw new HttpResponseException(
            406, "that version of the API is unknown. Accept application/vnd.gravitino.v1+json.");
      }
      Bodies.write(http, Encoding.object().put("code", 0).setAll(route.apply(new Request(http))));
    };
  }

  private static ObjectNode version() {
    return Encoding.object()
        .set(
            "version",
            Encoding.object()
                .put("version", RELEASE)
                .put("compileDate", "")
                .put("gitCommit", "tarn"));
  }

  private ObjectNode changes(Request request) {
    long after = request.number("after").orElse(0);
    long limit = Math.min(request.number("limit").orElse(MAX_CHANGES), MAX_CHANGES);
    List<Event> events = catalog.changes(after, (int) limit);
    return Encoding.object()
        .put("cursor", events.isEmpty() ? after : events.get(events.size() - 1).cursor())
        .set("changes", Encoding.array(events, Encoding::event));
  }
}
