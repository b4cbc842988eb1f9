package dev.tarn.server;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tarn.MaintainOptions;
import dev.tarn.MaintenanceRun;
import dev.tarn.MaintenanceRun.Outcome;
import dev.tarn.Tarn;
import dev.tarn.server.http.Api;
import dev.tarn.server.http.Bodies;
import dev.tarn.server.http.Failure;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.router.JavalinDefaultRoutingApi;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Maintains tables in the background, if asked to, and shows the runs that are on record. */
final class MaintenanceApi implements Api {
  private static final int DEFAULT_LIMIT = 20;
  private static final int MAX_LIMIT = 100;

  /** What to maintain, and the pause between runs. */
  record Schedule(MaintainOptions options, Duration pause) {}

  private final Tarn tarn;
  private final Optional<Schedule> schedule;
  private final Consumer<String> log;
  private final ScheduledExecutorService worker = Executors.newSingleThreadScheduledExecutor();
  private final Counter runs;
  private final Counter tables;
  private final Counter bytes;
  private volatile boolean running;

  /** Why the last run broke off, in which case it left no record. */
  private volatile @Nullable String failure;

  MaintenanceApi(Tarn tarn, ServerOptions options, PrometheusRegistry registry) {
    this.tarn = tarn;
    this.schedule = options.maintenance;
    this.log = options.log;
    runs = counter(registry, "runs", "Runs by this server that finished or broke off.", "status");
    // An alert on the rise of a counter misses the step that first makes it.
    runs.initLabelValues("finished");
    runs.initLabelValues("broken");
    tables = counter(registry, "tables", "Tables' turns in this server's runs.", "outcome");
    bytes =
        counter(registry, "bytes", "Bytes that this server's runs rewrote or vacuumed.", "action");
    lastRun(
        registry,
        "timestamp_seconds",
        "When it finished.",
        run -> run.finished().toEpochMilli() / 1e3);
    lastRun(
        registry,
        "duration_seconds",
        "How long it took.",
        run -> Duration.between(run.started(), run.finished()).toMillis() / 1e3);
    lastRun(registry, "rewritten_bytes", "What it rewrote.", run -> (double) run.rewrittenBytes());
    lastRun(registry, "vacuumed_bytes", "What it deleted.", run -> (double) run.vacuumedBytes());
    gauge("tables", "Its tables.")
        .labelNames("outcome")
        .callback(
            values ->
                tarn.maintenanceRuns(1)
                    .forEach(
                        run ->
                            run.outcomes()
                                .forEach((outcome, count) -> values.call(count, outcome.id()))))
        .register(registry);
  }

  private static Counter counter(
      PrometheusRegistry registry, String name, String help, String label) {
    return Counter.builder()
        .name("tarn_maintenance_" + name + "_total")
        .help(help)
        .labelNames(label)
        .withoutExemplars()
        .register(registry);
  }

  /** These come from the records, so they also tell of runs by cron. */
  private void lastRun(
      PrometheusRegistry registry,
      String name,
      String help,
      ToDoubleFunction<MaintenanceRun> value) {
    gauge(name, help)
        .callback(
            values -> tarn.maintenanceRuns(1).forEach(run -> values.call(value.applyAsDouble(run))))
        .register(registry);
  }

  private static GaugeWithCallback.Builder gauge(String name, String help) {
    return GaugeWithCallback.builder()
        .name("tarn_maintenance_last_run_" + name)
        .help("The newest run on record. " + help);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  void start() {
    schedule.ifPresent(
        plan ->
            worker.scheduleWithFixedDelay(
                () -> run(plan.options()), 0, plan.pause().toMillis(), TimeUnit.MILLISECONDS));
  }

  /** Lets the commit in progress finish, and starts no other. */
  void stop(Duration grace) {
    worker.shutdown();
    try {
      if (!worker.awaitTermination(grace.toMillis(), TimeUnit.MILLISECONDS)) {
        log.accept(
            "maintenance was cut off. Its table is intact, and a vacuum removes the unfinished files.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(MaintainOptions options) {
    running = true;
    try {
      MaintenanceRun run = tarn.maintain(options, worker::isShutdown);
      run.outcomes()
          .forEach((outcome, count) -> tables.labelValues(outcome.id()).inc(count.longValue()));
      bytes.labelValues("rewritten").inc(run.rewrittenBytes());
      bytes.labelValues("vacuumed").inc(run.vacuumedBytes());
      runs.labelValues("finished").inc();
      failure = null;
      run.tables().stream()
          .filter(table -> table.outcome() == Outcome.FAILED)
          .forEach(table -> log.accept("maintaining " + table.table() + ": " + table.message()));
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      // Anything that got out would end the schedule.
      runs.labelValues("broken").inc();
      failure = Failure.of(e).message();
      log.accept("maintenance: " + Failure.of(e).forLog());
    } finally {
      running = false;
    }
  }

  @Override
  public String prefix() {
    return "/maintenance";
  }

  @Override
  public void mount(JavalinDefaultRoutingApi routes) {
    routes.get(prefix() + "/runs", this::list);
  }

  @Override
  public void fail(Context request, Failure failure) {
    Operations.failPlainly(request, failure);
  }

  private void list(Context request) {
    String asked = requireNonNullElse(request.queryParam("limit"), Integer.toString(DEFAULT_LIMIT));
    if (!asked.matches("[1-9]\\d{0,8}")) {
      throw new BadRequestResponse("limit must be a whole number from 1.");
    }
    ObjectNode body =
        JsonNodeFactory.instance
            .objectNode()
            .put("enabled", schedule.isPresent())
            .put("interval_seconds", schedule.map(plan -> plan.pause().toSeconds()).orElse(null))
            .put("running", running)
            .put("failure", failure);
    ArrayNode list = body.putArray("runs");
    tarn.maintenanceRuns(Math.min(MAX_LIMIT, Integer.parseInt(asked)))
        .forEach(run -> list.addRawValue(new RawValue(run.toJson())));
    Bodies.write(request, body);
  }
}
