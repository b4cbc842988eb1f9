package dev.tarn.engine.write;

import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.ChangeFeed;
import dev.tarn.format.ChangeFeed.Kind;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.List;

/** Spells out an upsert or delete as the rows of a {@link ChangeFeed}. */
final class ChangeRows {
  private ChangeRows() {}

  /**
   * A row that moves to another file is an update all the same. Where one change replaces several
   * stored rows of its key, it updates one and deletes the others.
   *
   * @param stored the rows that the plan's edits refer to
   * @param feed the table's columns, then the kind
   */
  static Source of(Database database, Source stored, Edits.Plan plan, Schema feed) {
    String columns = Sql.names(feed.names().subList(0, feed.names().size() - 1));
    List<String> parts = new ArrayList<>();
    if (plan.inserts().isEmpty()) {
      parts.add(select(columns, Kind.DELETE, before(stored, plan.edits())));
    } else {
      String changed = "(FROM %s WHERE %s IS NOT NULL)".formatted(plan.edits(), Source.ROW);
      String dropped = "(FROM %s WHERE %s IS NULL)".formatted(plan.edits(), Source.ROW);
      String ranked =
          "(FROM %s QUALIFY row_number() OVER (PARTITION BY %s ORDER BY %s DESC, %s) "
              .formatted(changed, Source.ROW, Edits.REPLACES, Edits.AT);
      parts.add(select(columns, Kind.UPDATE_PREIMAGE, before(stored, ranked + "= 1)")));
      parts.add(select(columns, Kind.UPDATE_POSTIMAGE, ranked + "= 1)"));
      if (plan.deleted() > 0) {
        parts.add(select(columns, Kind.DELETE, before(stored, ranked + "> 1)")));
        parts.add(select(columns, Kind.DELETE, before(stored, dropped)));
      }
      String added =
          "(%s) WHERE %s NOT IN (SELECT %s FROM %s)"
              .formatted(plan.inserts(), Source.ROW, Source.ROW, changed);
      parts.add(select(columns, Kind.INSERT, added));
    }
    return Source.stage(database, String.join(" UNION ALL ", parts), feed);
  }

  private static String before(Source stored, String edits) {
    return "(%s) WHERE %s IN (SELECT %s FROM %s)"
        .formatted(stored.sql(), Source.ROW, Edits.AT, edits);
  }

  private static String select(String columns, Kind kind, String from) {
    return "SELECT %s, %s AS %s FROM %s"
        .formatted(columns, Sql.text(Names.fold(kind.name())), ChangeFeed.KIND, from);
  }
}
