package dev.tarn.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.NotFoundResponse;
import io.javalin.router.JavalinDefaultRoutingApi;

/** Serves the console's page, scripts and styles. */
final class ConsoleFiles {
  private static final String FOLDER = "/console/";
  private static final String POLICY =
      Assets.policy("'self'") + "; connect-src 'self'; frame-ancestors 'none'";

  private ConsoleFiles() {}

  static boolean serves(Context request) {
    String path = request.path();
    return HandlerType.GET.equals(request.method())
        && (path.equals("/")
            || (path.startsWith(FOLDER) && Assets.isName(path.substring(FOLDER.length()))));
  }

  static void mount(JavalinDefaultRoutingApi routes) {
    routes.get("/", request -> send(request, "console.html"));
    routes.get(FOLDER + "{file}", request -> send(request, request.pathParam("file")));
  }

  private static void send(Context request, String name) {
    String text = Assets.find(name).orElseThrow(() -> new NotFoundResponse("no such file."));
    String type =
        switch (name.substring(name.indexOf('.') + 1)) {
          case "js" -> "text/javascript";
          case "css" -> "text/css";
          case "html" -> "text/html";
          default -> "text/plain";
        };
    request
        .contentType(type + "; charset=utf-8")
        .header("Content-Security-Policy", POLICY)
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .header("Cross-Origin-Opener-Policy", "same-origin")
        .header("Referrer-Policy", "same-origin")
        .header("Cache-Control", "no-cache")
        .result(text.getBytes(UTF_8));
  }
}
