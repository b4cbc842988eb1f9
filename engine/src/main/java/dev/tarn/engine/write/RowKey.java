package dev.tarn.engine.write;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.read.KeySet;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.List;
import java.util.Optional;

/**
 * What identifies and orders the rows of an upsert or delete.
 *
 * @param eventTime the column whose newest value wins
 */
public record RowKey(List<String> columns, Optional<String> eventTime) {
  public KeySet of(Database database, Source rows) {
    return of(database, rows.sql(), rows.schema());
  }

  private KeySet of(Database database, String rows, Schema schema) {
    return new KeySet(database, rows, columns.stream().map(schema::field).toList());
  }

  /** Refuses input in which nothing says which of a key's rows is the newest. */
  public void requireOrdered(Database database, Source rows) {
    Optional<String> repeated = of(database, rows).repeated();
    if (repeated.isPresent() && eventTime.isPresent()) {
      repeated =
          of(database, newest(rows.sql(), columns, eventTime.get()), rows.schema()).repeated();
    }
    if (repeated.isPresent()) {
      throw new TarnException(
          ErrorCode.INVALID_INPUT,
          "the input has duplicate rows for the key "
              + repeated.get()
              + eventTime
                  .map(column -> " with the same " + Names.quote(column) + ". Keep one of them.")
                  .orElse(
                      ", and nothing says which is newest. Keep one of them, or give an --event-time."));
    }
  }

  static String newest(String rows, List<String> key, String eventTime) {
    return "FROM (%s) QUALIFY rank() OVER (PARTITION BY %s ORDER BY %s DESC NULLS LAST) = 1"
        .formatted(rows, Sql.names(key), Sql.name(eventTime));
  }
}
