package dev.tarn.server;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.core.TarnException;
import dev.tarn.server.http.Api;
import dev.tarn.server.http.Bodies;
import dev.tarn.server.http.Failure;
import io.javalin.http.Context;
import io.javalin.router.Endpoint;
import io.javalin.router.JavalinDefaultRoutingApi;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.Unit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** The routes for those who run the server: health, metrics and the OpenAPI document. */
final class Operations implements Api {
  static final String HEALTH = "/health";

  private final Catalog catalog;
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Histogram requests =
      Histogram.builder()
          .name("tarn_http_request_duration_seconds")
          .help("Requests that were answered, and how long they took.")
          .unit(Unit.SECONDS)
          .labelNames("method", "route", "status")
          .classicOnly()
          .classicUpperBounds(0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10)
          .withoutExemplars()
          .register(registry);

  Operations(Catalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public String prefix() {
    return "";
  }

  @Override
  public void mount(JavalinDefaultRoutingApi routes) {
    routes.get(HEALTH, this::health);
    routes.get("/metrics", this::metrics);
    routes.get("/openapi.json", Operations::openApi);
  }

  @Override
  public void fail(Context request, Failure failure) {
    failPlainly(request, failure);
  }

  PrometheusRegistry registry() {
    return registry;
  }

  static void failPlainly(Context request, Failure failure) {
    Bodies.write(
        request.status(failure.status()),
        JsonNodeFactory.instance.objectNode().put("message", failure.message()));
  }

  /** Labels hold only the server's own words, so that clients cannot make series at will. */
  void count(Context request, float millis) {
    Endpoint route = request.endpoints().lastHttpEndpoint();
    requests
        .labelValues(
            route == null ? "none" : route.method.name(),
            route == null ? "none" : route.path,
            Integer.toString(request.statusCode()))
        .observe(millis / 1000.0);
  }

  /** It needs no token, so it does not say why the database is down. */
  private void health(Context request) {
    try {
      catalog.names(Name.ROOT, new Page("", 1));
    } catch (TarnException e) {
      request.status(503);
    }
    Bodies.write(
        request,
        JsonNodeFactory.instance
            .objectNode()
            .put("status", request.statusCode() == 200 ? "up" : "down"));
  }

  private static void openApi(Context request) throws IOException {
    try (InputStream document = Operations.class.getResourceAsStream("openapi.yaml")) {
      Bodies.write(request, new YAMLMapper().readTree(document));
    }
  }

  private void metrics(Context request) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, registry.scrape());
    request.contentType(PrometheusTextFormatWriter.CONTENT_TYPE).result(text.toByteArray());
  }
}
