package dev.tarn.architect;

import static java.util.stream.Collectors.joining;

import dev.tarn.architect.ColumnType.Kind;
import dev.tarn.core.Format;
import dev.tarn.schema.Names;
import dev.tarn.schema.SchemaRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Writes the SQL of a design that has no findings. Every name and value in it is quoted. */
final class Script {
  private static final String NEWEST = SchemaRules.RESERVED_PREFIX + "newest";

  private Script() {}

  static String of(Job job, Source source, List<Stored> tables, Optional<String> catalog) {
    List<String> parts = new ArrayList<>();
    parts.add(
        job.settings().entrySet().stream()
            .map(setting -> "SET " + pair(setting) + ";")
            .collect(joining("\n")));
    parts.add(
        table(
            source.name(),
            source.columns(),
            source.deletes() == Source.Deletes.NONE ? List.of() : Keys.names(source.key()),
            List.of(),
            source
                .feed()
                .orElseThrow()
                .options(source, tables.stream().map(Stored::target).toList())));
    tables.forEach(table -> parts.add(target(table, catalog)));
    String inserts = tables.stream().map(table -> insert(source, table)).collect(joining("\n"));
    parts.add(tables.size() == 1 ? inserts : "EXECUTE STATEMENT SET\nBEGIN\n" + inserts + "\nEND;");
    return String.join("\n\n", parts) + "\n";
  }

  private static String target(Stored table, Optional<String> catalog) {
    Target target = table.target();
    // With a primary key, Iceberg's sink would drop an appended row when its key comes again.
    boolean keyed = target.is(Target.Writes.UPSERT) || target.isStock(Format.HUDI);
    boolean stock = target.is(Target.Connector.STOCK);
    boolean partitioned = target.isStock(Format.HUDI) || (stock && target.is(Target.Lifecycle.NEW));
    return table(
        target.name,
        target.isStock(Format.ICEBERG)
            ? table.columns().stream().map(Script::widened).toList()
            : table.columns(),
        keyed ? target.key.stream().map(table::spelled).toList() : List.of(),
        partitioned ? target.partitionColumns().stream().map(table::spelled).toList() : List.of(),
        !stock
            ? TarnOptions.of(target, catalog)
            : target.is(Format.HUDI) ? StockOptions.hudi(table) : StockOptions.iceberg(table));
  }

  /** Iceberg stores these as INT, and its sink fails on a key that is declared narrower. */
  private static Column widened(Column column) {
    return column.is(Kind.TINYINT, Kind.SMALLINT)
        ? new Column(
            column.name(), Optional.of(ColumnType.of(Kind.INT)), column.nullable(), column.line())
        : column;
  }

  private static String table(
      String name,
      List<Column> columns,
      List<String> key,
      List<String> partitions,
      Map<String, String> options) {
    Stream<String> body =
        Stream.concat(
            columns.stream().map(column -> name(column.name()) + " " + column.declaration()),
            key.isEmpty()
                ? Stream.empty()
                : Stream.of("PRIMARY KEY (" + names(key) + ") NOT ENFORCED"));
    return "CREATE TABLE "
        + name(name)
        + " "
        + block(body)
        + (partitions.isEmpty() ? "" : " PARTITIONED BY (" + names(partitions) + ")")
        + " WITH "
        + block(options.entrySet().stream().map(Script::pair))
        + ";";
  }

  private static String insert(Source source, Stored table) {
    Target target = table.target();
    UnaryOperator<String> inSource =
        column -> Column.find(source.columns(), column).orElseThrow().name();
    String selected = names(Keys.names(table.columns()).stream().map(inSource).toList());
    String from = name(source.name());
    if (target.isStock(Format.ICEBERG)
        && target.is(Target.Writes.UPSERT)
        && target.eventTime.isPresent()) {
      // Iceberg's sink has no ordering, so only a row that is its key's newest may reach it.
      // Ranking the rows instead would keep the first of a tie, and lose the later change.
      from =
          "(\n  SELECT *, MAX(%2$s) OVER (PARTITION BY %1$s ORDER BY PROCTIME() ROWS UNBOUNDED PRECEDING) AS %3$s\n  FROM %4$s\n) WHERE %2$s = %3$s OR %3$s IS NULL"
              .formatted(
                  names(Keys.names(target.key).stream().map(inSource).toList()),
                  name(inSource.apply(target.eventTime.get().name())),
                  name(NEWEST),
                  from);
    }
    return "INSERT INTO %s (%s)\nSELECT %s\nFROM %s;"
        .formatted(name(target.name), names(Keys.names(table.columns())), selected, from);
  }

  private static String block(Stream<String> lines) {
    return lines.collect(joining(",\n  ", "(\n  ", "\n)"));
  }

  private static String pair(Map.Entry<String, String> option) {
    return literal(option.getKey()) + " = " + literal(option.getValue());
  }

  private static String names(List<String> names) {
    return names.stream().map(Script::name).collect(joining(", "));
  }

  private static String name(String name) {
    return Names.backticked(name);
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
