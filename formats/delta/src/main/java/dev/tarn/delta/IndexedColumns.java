package dev.tarn.delta;

import static java.util.stream.Collectors.toSet;

import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which columns a table keeps statistics for. */
final class IndexedColumns {
  static final int DEFAULT_COUNT = 32;

  private IndexedColumns() {}

  /** The columns that are stored in data files. */
  static List<Field> dataColumns(TableDefinition table) {
    return table.schema().fields().stream()
        .filter(field -> !table.layout().partitionKey().contains(field.name()))
        .toList();
  }

  /** The leaves that the table's properties ask statistics for. */
  static Set<ColumnPath> of(TableDefinition table) {
    List<ColumnPath> leaves = leaves(table);
    String named = table.properties().get(Settings.STATS_COLUMNS);
    if (named == null) {
      return leaves.stream().limit(count(table.properties())).collect(toSet());
    }
    Set<String> listed = listed(named);
    return leaves.stream().filter(leaf -> covers(listed, leaf)).collect(toSet());
  }

  /** Changes the properties so that other engines index every clustering column too. */
  static void reachClustering(TableDefinition table, Map<String, String> properties) {
    for (String column : table.layout().clusteredBy()) {
      ColumnPath path = ColumnPath.of(column);
      String named = properties.get(Settings.STATS_COLUMNS);
      int needed = leaves(table).indexOf(path) + 1;
      if (named == null && needed > count(properties)) {
        properties.put(Settings.INDEXED_COLUMNS, Integer.toString(needed));
      } else if (named != null && !covers(listed(named), path)) {
        properties.put(
            Settings.STATS_COLUMNS, (named.isBlank() ? "" : named + ",") + sparkName(column));
      }
    }
  }

  /** A column's name as Spark's SQL writes it. */
  static String sparkName(String name) {
    return name.matches("\\w+") && !name.matches("\\d+") ? name : Names.backticked(name);
  }

  /** Whether every name in a value of {@link Settings#STATS_COLUMNS} leads to a data column. */
  static boolean allExist(TableDefinition table, String named) {
    return listed(named).stream()
        .allMatch(name -> leaves(table).stream().anyMatch(leaf -> covers(Set.of(name), leaf)));
  }

  private static int count(Map<String, String> properties) {
    String text = properties.get(Settings.INDEXED_COLUMNS);
    int count = text == null ? DEFAULT_COUNT : Integer.parseInt(text);
    return count < 0 ? Integer.MAX_VALUE : count;
  }

  private static Set<String> listed(String named) {
    return Names.split(named).stream().map(IndexedColumns::plain).collect(toSet());
  }

  private static String plain(String name) {
    return Names.fold(name.replace("`", ""));
  }

  private static boolean covers(Set<String> listed, ColumnPath leaf) {
    return IntStream.rangeClosed(1, leaf.names().size())
        .anyMatch(
            depth -> listed.contains(plain(String.join(".", leaf.names().subList(0, depth)))));
  }

  /** As Delta counts them: a list or a map is one leaf. */
  private static List<ColumnPath> leaves(TableDefinition table) {
    return leaves(ColumnPath.of(), dataColumns(table)).toList();
  }

  private static Stream<ColumnPath> leaves(ColumnPath parent, List<Field> fields) {
    return fields.stream()
        .flatMap(
            field ->
                field.type() instanceof DataType.Struct struct
                    ? leaves(parent.child(field.name()), struct.fields())
                    : Stream.of(parent.child(field.name())));
  }
}
