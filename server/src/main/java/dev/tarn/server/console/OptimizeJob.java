package dev.tarn.server.console;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.OptimizeResult;
import dev.tarn.core.Listener;
import dev.tarn.core.Version;
import dev.tarn.schema.Names;
import dev.tarn.server.http.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One optimize that was started from the console, and how far it has come. */
final class OptimizeJob implements Listener {
  private static final int MAX_NOTICES = 20;

  private enum State {
    WAITING,
    RUNNING,
    DONE,
    FAILED
  }

  private final List<String> notices = new ArrayList<>();
  private State state = State.WAITING;
  private String step = "Waiting for another optimize";
  private double fraction;
  private Optional<Version> before = Optional.empty();
  private Optional<OptimizeResult> result = Optional.empty();

  synchronized void begin(Optional<Version> version) {
    state = State.RUNNING;
    step = "Starting";
    before = version;
  }

  @Override
  public synchronized void progress(String current, double done) {
    step = current;
    fraction = done;
  }

  @Override
  public synchronized void notice(String message) {
    if (notices.size() < MAX_NOTICES) {
      notices.add(message);
    }
  }

  synchronized void finish(OptimizeResult outcome) {
    state = State.DONE;
    result = Optional.of(outcome);
  }

  synchronized void fail(Failure failure) {
    state = State.FAILED;
    step = failure.message();
  }

  synchronized boolean isOver() {
    return state == State.DONE || state == State.FAILED;
  }

  synchronized ObjectNode json() {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("state", Names.fold(state.name()))
            .put("step", step)
            .put("fraction", fraction)
            .put("before", before.map(Version::id).orElse(null));
    notices.forEach(json.putArray("notices")::add);
    result.ifPresent(outcome -> json.set("result", json(outcome)));
    return json;
  }

  static ObjectNode json(OptimizeResult result) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    result.columns().stream().map(Names::quote).forEach(json.putArray("columns")::add);
    return json.put("strategy", Names.fold(result.strategy().name()))
        .put("rewrittenFiles", result.rewrittenFiles())
        .put("rewrittenBytes", result.rewrittenBytes())
        .put("addedFiles", result.addedFiles())
        .put("addedBytes", result.addedBytes())
        .put("version", result.version().map(Version::id).orElse(null));
  }
}
