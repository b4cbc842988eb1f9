package dev.tarn.flink.frame;

import static dev.tarn.flink.frame.FlinkSql.name;
import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.flink.run.QueryRows;
import dev.tarn.schema.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.table.api.Expressions;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.expressions.ApiExpressionUtils;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are not computed until they are written or collected. Each step gives a new frame, and
 * is checked at once. An expression is Flink's SQL, or just the name of a column, which then needs
 * no quotes.
 */
public final class DataFrame extends Writers {
  private final DataFrames frames;
  private final Table table;

  /** The query of a sorted frame, since a limit must be in the same one as its order. */
  private final @Nullable String sorted;

  private @Nullable String view;

  /** A frame's rows in groups. */
  public final class Groups {
    private final String keys;

    private Groups(String keys) {
      this.keys = keys;
    }

    /** One row a group: its keys, and aggregates such as {@code sum(fare) AS total}. */
    public DataFrame agg(String... aggregates) {
      return query(
          "SELECT %1$s, %2$s FROM %3$s GROUP BY %1$s".formatted(keys, list(aggregates), view()));
    }
  }

  DataFrame(DataFrames frames, Table table) {
    this(frames, table, null);
  }

  private DataFrame(DataFrames frames, Table table, @Nullable String sorted) {
    super(new Sinks(frames, table));
    this.frames = frames;
    this.table = table;
    this.sorted = sorted;
  }

  public ResolvedSchema schema() {
    return table.getResolvedSchema();
  }

  public List<String> columns() {
    return schema().getColumnNames();
  }

  /** Takes expressions such as {@code city} and {@code fare * 2 AS doubled}. */
  public DataFrame select(String... expressions) {
    return query("SELECT " + list(expressions) + " FROM " + view());
  }

  public DataFrame select(Expression... expressions) {
    return frames.read(() -> table.select(expressions));
  }

  public DataFrame filter(String condition) {
    return query("SELECT * FROM " + view() + " WHERE (" + list(condition) + ")");
  }

  public DataFrame filter(Expression condition) {
    return frames.read(() -> table.filter(condition));
  }

  /** Adds a column at the end, or replaces the one of that name in its place. */
  public DataFrame withColumn(String name, String expression) {
    Map<String, String> values = new LinkedHashMap<>();
    columns().forEach(column -> values.put(column, column));
    values.put(name, "(" + list(expression) + ") AS " + name(name));
    return select(values.values().toArray(String[]::new));
  }

  public DataFrame withColumn(String name, Expression expression) {
    return frames.read(
        () ->
            table.addOrReplaceColumns(
                ApiExpressionUtils.unresolvedCall(
                    BuiltInFunctionDefinitions.AS,
                    expression,
                    ApiExpressionUtils.valueLiteral(name))));
  }

  public DataFrame dropColumns(String... names) {
    List<String> dropped = List.of(names);
    dropped.forEach(this::require);
    return select(
        columns().stream().filter(name -> !dropped.contains(name)).toArray(String[]::new));
  }

  public DataFrame renameColumn(String name, String newName) {
    require(name);
    if (!name.equals(newName) && columns().contains(newName)) {
      throw DataFrames.usage(
          "there is a column " + Names.quote(newName) + " already. Drop it first.");
    }
    return frames.read(() -> table.renameColumns(Expressions.$(name).as(newName)));
  }

  /** An inner join on columns that both frames have. */
  public DataFrame join(DataFrame other, String... keys) {
    return join(other, JoinType.INNER, keys);
  }

  /** The keys appear once; no other name may be in both frames. */
  public DataFrame join(DataFrame other, JoinType type, String... keys) {
    return query(new Joins(this, own(other), type).using(List.of(keys)));
  }

  /** Joins on a condition, which may call the frames {@code l} and {@code r}. */
  public DataFrame joinOn(DataFrame other, JoinType type, String condition) {
    return query(new Joins(this, own(other), type).on(condition));
  }

  public DataFrame crossJoin(DataFrame other) {
    return joinOn(other, JoinType.INNER, "TRUE");
  }

  public Groups groupBy(String... columns) {
    Stream.of(columns).forEach(this::require);
    return new Groups(list(columns));
  }

  /** One row of aggregates over all rows. */
  public DataFrame agg(String... aggregates) {
    return select(aggregates);
  }

  /** The rows of both, with columns matched by position, as in the other set operations. */
  public DataFrame unionAll(DataFrame other) {
    return combine("UNION ALL", other);
  }

  /** The distinct rows of both. */
  public DataFrame union(DataFrame other) {
    return combine("UNION", other);
  }

  public DataFrame intersect(DataFrame other) {
    return combine("INTERSECT", other);
  }

  public DataFrame minus(DataFrame other) {
    return combine("EXCEPT", other);
  }

  private DataFrame combine(String operator, DataFrame other) {
    return query(
        "SELECT * FROM " + view() + " " + operator + " SELECT * FROM " + own(other).view());
  }

  public DataFrame distinct() {
    return frames.read(table::distinct);
  }

  /** The first rows of each group in an order; with a count of 1, drops duplicates of a key. */
  public DataFrame topN(int count, List<String> partitionBy, String... orderBy) {
    partitionBy.forEach(this::require);
    String groups = partitionBy.isEmpty() ? "" : "PARTITION BY " + FlinkSql.names(partitionBy);
    return query(
        "SELECT %s FROM (SELECT *, ROW_NUMBER() OVER (%s ORDER BY %s) AS tarn_rank FROM %s) WHERE tarn_rank <= %s"
            .formatted(FlinkSql.names(columns()), groups, list(orderBy), view(), count));
  }

  /** Takes orders such as {@code fare DESC NULLS LAST}. A stream can be sorted only for a limit. */
  public DataFrame sort(String... orders) {
    String sql = "SELECT * FROM " + view() + " ORDER BY " + list(orders);
    return new DataFrame(frames, query(sql).table, sql);
  }

  /** Any rows, or the first ones right after {@link #sort}. */
  public DataFrame limit(int count) {
    if (count < 0) {
      throw DataFrames.usage("a limit cannot be negative. Give 0 or more.");
    }
    return query((sorted == null ? "SELECT * FROM " + view() : sorted) + " LIMIT " + count);
  }

  /**
   * Adds {@code window_start}, {@code window_end} and {@code window_time}, as the other windows do;
   * group by the first two. In a stream, the column needs a {@linkplain ReadSpec#watermark
   * watermark}.
   */
  public DataFrame tumble(String column, Duration size) {
    return Windows.over(this, "TUMBLE", column, List.of(), size);
  }

  /** Overlapping windows: a row appears once for each that holds it. */
  public DataFrame hop(String column, Duration slide, Duration size) {
    return Windows.over(this, "HOP", column, List.of(), slide, size);
  }

  /** Windows with one start, which grow by a step up to a size. */
  public DataFrame cumulate(String column, Duration step, Duration size) {
    return Windows.over(this, "CUMULATE", column, List.of(), step, size);
  }

  /** Windows that end after a gap without rows. Only in streaming. */
  public DataFrame session(String column, Duration gap, String... partitionBy) {
    return Windows.over(this, "SESSION", column, List.of(partitionBy), gap);
  }

  /** Names the frame for {@link DataFrames#sql}. */
  public DataFrame createView(String name) {
    return frames.guarded(
        () -> {
          frames.environment().createTemporaryView(name, table);
          return this;
        });
  }

  /** Runs a job, and brings its final rows into this process. Refuses an endless stream. */
  public List<Row> collect() {
    try (QueryRows rows = run()) {
      if (!rows.isBounded()) {
        throw DataFrames.usage("this frame's rows never end. Use forEach, or write them.");
      }
      List<Row> all = new ArrayList<>();
      rows.forEachRow(all::add);
      return all;
    }
  }

  /** The same one by one. An endless stream gives each change, until the visitor throws. */
  public void forEach(Consumer<Row> visitor) {
    try (QueryRows rows = run()) {
      rows.forEachRow(visitor);
    }
  }

  private QueryRows run() {
    return frames.guarded(() -> frames.tables().rows(table.execute()));
  }

  public long count() {
    // Over a stream without rows, Flink gives no count at all.
    return agg("count(*)").collect().stream().mapToLong(row -> row.<Long>getFieldAs(0)).sum();
  }

  /** Flink's plan. Nothing runs. */
  public String explain() {
    return frames.tables().withoutSecrets(frames.guarded(table::explain));
  }

  public Table toTable() {
    return table;
  }

  DataFrame query(String sql) {
    return frames.sql(sql);
  }

  /** The frame's name in SQL, which stays right when another catalog becomes the current one. */
  String view() {
    if (view == null) {
      view = frames.tables().hiddenView(table);
    }
    return view;
  }

  Column require(String name) {
    return schema()
        .getColumn(name)
        .orElseThrow(
            () ->
                new TarnException(
                    ErrorCode.INVALID_QUERY,
                    "there is no column "
                        + Names.quote(name)
                        + ". The columns are: "
                        + Names.join(columns())));
  }

  /** Each ends its line, so that a comment in one does not swallow the rest. */
  private String list(String... expressions) {
    if (expressions.length == 0) {
      throw DataFrames.usage("this step would have no column. Give at least one.");
    }
    List<String> columns = columns();
    return Stream.of(expressions)
        .map(text -> columns.contains(text) ? name(text) : text + "\n")
        .collect(joining(", "));
  }

  private DataFrame own(DataFrame other) {
    if (!other.frames.equals(frames)) {
      throw DataFrames.usage("the frames are of two environments. Make both with one DataFrames.");
    }
    return other;
  }
}
