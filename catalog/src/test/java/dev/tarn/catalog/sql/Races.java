package dev.tarn.catalog.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.catalog.Catalog;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Stages races: one change is held at a step while a rival finishes, or waits in the database. */
abstract class Races extends Fixture {
  /** The catalog, whose next change runs the action when it gets to the step. */
  SqlCatalog holding(Step step, Runnable action) {
    AtomicBoolean first = new AtomicBoolean(true);
    return catalog.reporting(
        reached -> {
          if (reached == step && first.getAndSet(false)) {
            action.run();
          }
        });
  }

  /** The catalog, whose next change is overtaken between its read and its write. */
  SqlCatalog overtakenBy(Runnable action) {
    return holding(Step.OBSERVED, action);
  }

  /**
   * Holds the first change at a step, with its locks, until the second waits for one of them. Then
   * lets both end, and gives the second's result or throws its error.
   */
  <T> T behind(Step step, Consumer<Catalog> first, Function<Catalog, T> second) {
    CompletableFuture<T> outcome = new CompletableFuture<>();
    Thread thread =
        new Thread(() -> outcome.completeAsync(() -> second.apply(rival), Runnable::run));
    first.accept(
        holding(
            step,
            () -> {
              thread.start();
              awaitBlocked(thread);
            }));
    assertThat(thread.getState()).as("the step is reached").isNotEqualTo(Thread.State.NEW);
    try {
      return outcome.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void awaitBlocked(Thread thread) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      while (!isBlocked(thread, statement)) {
        if (!thread.isAlive()) {
          throw new AssertionError("the second change did not wait for the first");
        }
        Thread.sleep(2);
      }
    } catch (SQLException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private boolean isBlocked(Thread thread, Statement statement) throws SQLException {
    if (database == TestDatabase.SQLITE) {
      // SQLite shows no waiters, but a writer cannot get past its BEGIN.
      return Stream.of(thread.getStackTrace())
          .anyMatch(
              frame ->
                  frame.getClassName().equals(Connections.class.getName())
                      && frame.getMethodName().equals("begin"));
    }
    try (ResultSet waits =
        statement.executeQuery(
            database == TestDatabase.POSTGRESQL
                ? "SELECT COUNT(*) FROM pg_locks WHERE NOT granted"
                : "SELECT variable_value FROM information_schema.global_status WHERE variable_name = 'INNODB_ROW_LOCK_CURRENT_WAITS'")) {
      return waits.next() && waits.getLong(1) > 0;
    }
  }
}
