package dev.tarn.server.http;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.router.JavalinDefaultRoutingApi;

/** A family of routes under one path, with its own shape of errors. */
public interface Api {
  /** The first part of every route, such as {@code /api}. */
  String prefix();

  /** Adds the routes, under their whole paths. Only admitted requests reach them. */
  void mount(JavalinDefaultRoutingApi routes);

  /** Sets the status and body for whatever went wrong under the prefix, in a route or before it. */
  void fail(Context request, Failure failure);

  /** Whether the read-only token is enough for a request. */
  default boolean onlyReads(Context request) {
    return HandlerType.GET.equals(request.method()) || HandlerType.HEAD.equals(request.method());
  }
}
