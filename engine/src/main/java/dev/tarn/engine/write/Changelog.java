package dev.tarn.engine.write;

import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.util.List;

/**
 * What a run of changes by key comes to: first the deletes, then the upserts.
 *
 * @param upserts one row for each key that is left with one
 * @param deletes keys whose stored rows go, whatever their event time
 */
public record Changelog(Source upserts, Source deletes) {
  /** The last column of the changes; true in a row that deletes its key. */
  public static final Field DELETED = Field.of("__tarn_deleted", DataType.Primitive.BOOLEAN);

  /**
   * Gives the result of applying the changes one by one, in the order of their rows. Of the rows
   * after a key's last delete, the newest event time wins, and then the last row.
   */
  public static Changelog of(Database database, Source changes, RowKey key) {
    List<Field> fields = changes.schema().fields();
    String keys = Sql.names(key.columns());
    String marked =
        "SELECT *, max(%s) FILTER (%s) OVER same AS __tarn_cut, max(%s) OVER same AS __tarn_last FROM (%s) WINDOW same AS (PARTITION BY %s)"
            .formatted(Source.ROW, DELETED.name(), Source.ROW, changes.sql(), keys);
    String winners =
        "SELECT %s FROM (%s) WHERE %s > coalesce(__tarn_cut, -1) QUALIFY row_number() OVER (PARTITION BY %s ORDER BY %s%s DESC) = 1"
            .formatted(
                Source.ROW,
                marked,
                Source.ROW,
                keys,
                key.eventTime().map(time -> Sql.name(time) + " DESC NULLS LAST, ").orElse(""),
                Source.ROW);
    // Without an event time, a row after a delete replaces the stored one anyway.
    String deletes =
        key.eventTime().isPresent()
            ? "FROM (%s) WHERE %s".formatted(changes.sql(), DELETED.name())
            : "FROM (%s) WHERE %s = __tarn_cut AND __tarn_cut = __tarn_last"
                .formatted(marked, Source.ROW);
    return new Changelog(
        Source.stage(
            database,
            "FROM (%s) WHERE %s IN (%s)".formatted(changes.sql(), Source.ROW, winners),
            new Schema(fields.subList(0, fields.size() - 1))),
        Source.stage(
            database,
            deletes,
            new Schema(key.columns().stream().map(changes.schema()::field).toList())));
  }
}
