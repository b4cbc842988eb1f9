package dev.tarn.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tarn.Tarn;
import dev.tarn.architect.Architect;
import dev.tarn.server.http.Api;
import dev.tarn.server.http.Bodies;
import dev.tarn.server.http.Failure;
import dev.tarn.server.http.Warehouses;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.router.JavalinDefaultRoutingApi;
import java.io.IOException;

/** Checks posted designs. It looks at no place that a client could not make a table in. */
final class DesignsApi implements Api {
  private final Architect architect;

  DesignsApi(Tarn tarn, Warehouses warehouses) {
    architect =
        Architect.of(tarn)
            .relativeTo(warehouses.first())
            .guardedBy(folder -> warehouses.admit(folder.toString()));
  }

  @Override
  public String prefix() {
    return "/designs";
  }

  @Override
  public void mount(JavalinDefaultRoutingApi routes) {
    routes.post("/designs/check", this::check);
    routes.get("/designs/schema.json", request -> send(request, Architect.jsonSchema()));
  }

  @Override
  public boolean onlyReads(Context request) {
    return true;
  }

  @Override
  public void fail(Context request, Failure failure) {
    Bodies.write(
        request.status(failure.status()),
        JsonNodeFactory.instance.objectNode().put("message", failure.message()));
  }

  private void check(Context request) {
    if (request.req().getContentLengthLong() > Architect.MAX_BYTES) {
      throw new HttpResponseException(
          413, "the design is larger than 1 MB. Send the design, not the data.");
    }
    try {
      // The job must find a named table in this server's catalog, not in one of its own.
      send(
          request,
          architect
              .namingCatalog("http://" + request.host())
              .check(request.req().getInputStream())
              .toJson());
    } catch (IOException e) {
      throw new BadRequestResponse("the request's body broke off. Send it again.");
    }
  }

  private static void send(Context request, String json) {
    request.contentType("application/json").result(json.getBytes(UTF_8));
  }
}
