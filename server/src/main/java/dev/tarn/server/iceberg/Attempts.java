package dev.tarn.server.iceberg;

import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** Makes calls to the catalog, and words its refusals as Iceberg's clients expect them. */
final class Attempts {
  private static final int MAX_ATTEMPTS = 30;

  private Attempts() {}

  /**
   * Repeats work that lost a compare-and-set. It must read afresh, and check again, each time.
   *
   * @param name the schema or table that a missing or taken name is reported as
   */
  static <T> T on(Name name, Supplier<T> work) {
    for (int attempt = 1; ; attempt++) {
      try {
        return work.get();
      } catch (TarnException e) {
        if (e.code() != ErrorCode.CONFLICT || attempt == MAX_ATTEMPTS) {
          throw reworded(name, e);
        }
      }
      LockSupport.parkNanos(
          ThreadLocalRandom.current().nextLong(TimeUnit.MILLISECONDS.toNanos(attempt)));
    }
  }

  /** Whether the catalog turned a change down, as opposed to failing in the middle of it. */
  static boolean changedNothing(TarnException failure) {
    return failure.code().ending() == ErrorCode.Ending.REFUSED
        || failure.code() == ErrorCode.CONFLICT;
  }

  private static RuntimeException reworded(Name name, TarnException refusal) {
    Name schema = name.upTo(Level.SCHEMA);
    return switch (refusal.code()) {
      case SCHEMA_NOT_FOUND -> Names.noNamespace(schema);
      case SCHEMA_EXISTS ->
          new AlreadyExistsException("Namespace already exists: %s", schema.last());
      case NOT_EMPTY ->
          new NamespaceNotEmptyException(
              "Namespace %s is not empty. It may hold tables of other formats.", schema.last());
      case TABLE_NOT_FOUND ->
          new NoSuchTableException("Table does not exist: %s", refusal.getMessage());
      case TABLE_EXISTS -> Names.tableExists(name);
      case METALAKE_NOT_FOUND, CATALOG_NOT_FOUND ->
          name.upTo(Level.CATALOG).equals(Name.DEFAULT_CATALOG)
              ? Names.noNamespace(schema)
              : refusal;
      default -> refusal;
    };
  }
}
