package dev.tarn;

import dev.tarn.engine.query.PlainValues;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.Field;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a {@link Split}, in pages. They are held by an engine, which spills to disk, until
 * this is closed. Not a stable API.
 */
public final class SplitRows implements AutoCloseable {
  private static final int MAX_PAGE_ROWS = 16_384;
  private static final long PAGE_BYTES = 4 << 20;

  private final Database database;
  private final String table;
  private final int width;
  private final long count;
  private int pageRows = 64;

  SplitRows(
      Database database,
      Source source,
      List<Field> columns,
      Optional<String> where,
      boolean ordered) {
    this.database = database;
    this.table = database.newName("split");
    this.width = columns.size();
    StringJoiner values = new StringJoiner(", ").setEmptyValue("true AS c0");
    for (int i = 0; i < columns.size(); i++) {
      Field column = columns.get(i);
      values.add(PlainValues.sql("t." + Sql.name(column.name()), column.type()) + " AS c" + i);
    }
    // The table's rowid numbers the rows in the order of the scan.
    database.execute(
        "CREATE TABLE %s AS SELECT %s FROM (FROM (%s) WHERE %s) t%s"
            .formatted(
                table, values, source.sql(), where.orElse("true"), ordered ? "" : " ORDER BY ALL"));
    count = database.count("SELECT count(*) FROM " + table);
  }

  /**
   * The next rows after so many; none at the end. Dates are Integer days, and times Long
   * microseconds. A struct, a list, a map and each of its entries is an {@code Object[]}.
   */
  public List<@Nullable Object[]> after(long rows) {
    if (rows >= count) {
      return List.of();
    }
    String range = " WHERE rowid >= " + rows + " AND rowid < " + (rows + pageRows);
    List<@Nullable Object[]> page =
        Tarn.guarded(
            "reading rows",
            () -> database.query("FROM " + table + range, row -> PlainValues.read(row, width)));
    // Wide rows get short pages, so that the heap holds a bounded amount.
    long bytes = 1 + page.stream().mapToLong(PlainValues::weight).sum();
    pageRows =
        (int)
            Math.max(
                1, Math.min(Math.min(MAX_PAGE_ROWS, 8L * pageRows), pageRows * PAGE_BYTES / bytes));
    return page;
  }

  @Override
  public void close() {
    database.close();
  }
}
