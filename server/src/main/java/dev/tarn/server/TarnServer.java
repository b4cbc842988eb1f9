package dev.tarn.server;

import dev.tarn.Tarn;
import dev.tarn.catalog.sql.SqlCatalog;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.server.console.ConsoleApi;
import dev.tarn.server.gravitino.GravitinoApi;
import dev.tarn.server.http.Api;
import dev.tarn.server.http.Failure;
import dev.tarn.server.http.Warehouses;
import dev.tarn.server.iceberg.IcebergApi;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinBindException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.eclipse.jetty.server.handler.GracefulHandler;

/** A running server. Closing it lets the requests in progress finish. */
public final class TarnServer implements AutoCloseable {
  private static final Duration GRACE = Duration.ofSeconds(30);

  private static final Duration CHANGES_KEPT = Duration.ofDays(30);

  private final SqlCatalog catalog;
  private final ScheduledExecutorService upkeep = Executors.newSingleThreadScheduledExecutor();
  private final Operations operations;
  private final ConsoleApi console;
  private final MaintenanceApi maintenance;
  private final List<Api> apis;
  private final Gate gate;
  private final Consumer<String> log;
  private final InetAddress address;
  private final Javalin javalin;

  private TarnServer(Tarn tarn, ServerOptions options) {
    address = address(options.host);
    gate = new Gate(options, address);
    log = options.log;
    catalog = tarn.openCatalog(options.database);
    Tarn tables = tarn.withCatalog(catalog);
    Warehouses warehouses =
        new Warehouses(
            options.warehouses.isEmpty() ? List.of(tables.warehouse()) : options.warehouses);
    operations = new Operations(catalog);
    console = new ConsoleApi(tables, warehouses, log);
    maintenance = new MaintenanceApi(tables, options, operations.registry());
    apis =
        List.of(
            new GravitinoApi(
                tables.withWarehouse(warehouses.first().toString()), catalog, warehouses),
            new RemoteApi(catalog, warehouses),
            new DesignsApi(tables, warehouses),
            new IcebergApi(catalog, tarn.storage(), warehouses),
            console,
            maintenance,
            operations);
    javalin = Javalin.create(this::configure);
  }

  /** Returns once the server is listening. */
  public static TarnServer start(Tarn tarn, ServerOptions options) {
    if (options.port < 0 || options.port > 65_535) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, "the port must be from 1 to 65535, or 0 for any free one.");
    }
    TarnServer server = new TarnServer(tarn, options);
    try {
      server.javalin.start(server.address.getHostAddress(), options.port);
    } catch (JavalinBindException e) {
      server.close();
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "cannot listen on "
              + options.host
              + " port "
              + options.port
              + ": it is taken or not allowed. Choose another with --port.",
          e);
    }
    server.scheduleUpkeep();
    server.maintenance.start();
    return server;
  }

  /** Where clients on this machine reach the server. */
  public URI uri() {
    String host = address.isAnyLocalAddress() ? "127.0.0.1" : address.getHostAddress();
    return URI.create(
        "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + javalin.port());
  }

  @Override
  public void close() {
    try {
      javalin.stop();
    } finally {
      upkeep.shutdownNow();
      console.close();
      maintenance.stop(GRACE);
      catalog.close();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  private void scheduleUpkeep() {
    upkeep.scheduleWithFixedDelay(
        () -> {
          try {
            catalog.trimChanges(Instant.now().minus(CHANGES_KEPT));
          } catch (RuntimeException e) {
            log.accept("trimming the change log: " + Failure.of(e).forLog());
          }
        },
        1,
        60,
        TimeUnit.MINUTES);
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.jetty.modifyServer(
        jetty -> {
          jetty.setStopTimeout(GRACE.toMillis());
          jetty.insertHandler(new GracefulHandler());
        });
    config.router.javaLangErrorHandler(
        (response, error) -> {
          response.setStatus(500);
          log.accept(Failure.of(error).forLog());
        });
    config.requestLogger.http(operations::count);
    config.routes.before(this::admit);
    config.routes.exception(Exception.class, this::fail);
    config.routes.exception(HttpResponseException.class, this::fail);
    apis.forEach(api -> api.mount(config.routes));
  }

  private void admit(Context request) {
    request.header("X-Content-Type-Options", "nosniff");
    gate.checkSource(request);
    if (!request.path().equals(Operations.HEALTH) && !ConsoleApi.isForPage(request)) {
      gate.checkToken(
          request, apiOf(request).onlyReads(request) ? Gate.Need.READ : Gate.Need.WRITE);
    }
  }

  private void fail(Exception cause, Context request) {
    Failure failure = Failure.of(cause);
    apiOf(request).fail(request, failure);
    if (request.statusCode() >= 500) {
      log.accept(request.method() + " " + request.path() + ": " + failure.forLog());
    }
  }

  private Api apiOf(Context request) {
    String path = request.path() + "/";
    return apis.stream()
        .filter(api -> path.startsWith(api.prefix() + "/"))
        .findFirst()
        .orElse(operations);
  }

  private static InetAddress address(String host) {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the host " + host + " is unknown. Give one of this machine's addresses.",
          e);
    }
  }
}
