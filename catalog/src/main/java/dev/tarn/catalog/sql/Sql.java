package dev.tarn.catalog.sql;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jspecify.annotations.Nullable;

/** Statements on one connection. Values are always bound, never spliced in. */
record Sql(Handle handle, Dialect dialect) {
  <T> List<T> list(String query, RowMapper<T> mapper, @Nullable Object... values) {
    return bind(handle.createQuery(query), values).map(mapper).list();
  }

  long number(String query, @Nullable Object... values) {
    return list(query, (result, context) -> result.getLong(1), values).get(0);
  }

  /** Returns how many rows matched. */
  int update(String statement, @Nullable Object... values) {
    return bind(handle.createUpdate(statement), values).execute();
  }

  /** Returns the id that the database gave to the row. */
  long insert(String statement, @Nullable Object... values) {
    if (dialect != Dialect.MARIADB) {
      return number(statement + " RETURNING id", values);
    }
    update(statement, values);
    return number("SELECT LAST_INSERT_ID()");
  }

  /** Runs a statement for each item, and returns how many rows each run matched. */
  <T> int[] batch(String statement, List<T> items, Function<T, @Nullable Object[]> values) {
    if (items.size() == 1) {
      return new int[] {update(statement, values.apply(items.get(0)))};
    }
    try (PreparedBatch batch = handle.prepareBatch(statement)) {
      items.forEach(item -> bind(batch, values.apply(item)).add());
      return batch.execute();
    }
  }

  /** The driver's own error among the causes. */
  static Optional<SQLException> cause(Throwable failure) {
    SQLException deepest = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException e) {
        deepest = e;
      }
    }
    return Optional.ofNullable(deepest);
  }

  private static <S extends SqlStatement<S>> S bind(S statement, @Nullable Object[] values) {
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      // A ready argument saves Jdbi's search for a factory, which costs as much as a lookup by key.
      statement.bind(
          i, (Argument) (position, target, context) -> target.setObject(position, value));
    }
    return statement;
  }
}
