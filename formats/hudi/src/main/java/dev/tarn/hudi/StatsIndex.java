package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.core.Location;
import dev.tarn.format.DataFile;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The definition of the column statistics index. Spark skips files only by the columns named here,
 * and then takes a file with no entry for one of them to hold only nulls in it.
 *
 * @param typed whether bounds are stored with their types, as from table version 9
 */
record StatsIndex(List<String> columns, boolean typed) {
  static final String PATH = TableFolder.META + "/.index_defs/index.json";
  static final List<String> META_COLUMNS =
      List.of(AvroSchemas.COMMIT_TIME, AvroSchemas.PARTITION_PATH, AvroSchemas.RECORD_KEY);

  /** Spark names so many columns at each of its writes, whatever the files have entries for. */
  static final int SPARK_COLUMNS = 32;

  static StatsIndex read(TableFolder table, TableConfig config) throws IOException {
    Index index = Index.of(MetadataTable.COLUMN_STATS, definitions(table, config), config);
    return new StatsIndex(index.columns(), index.secondVersion());
  }

  static StatsIndex of(TableDefinition definition) {
    return new StatsIndex(META_COLUMNS, true).plus(wanted(definition));
  }

  /** The columns that Spark would index, and those that the layout follows. */
  static List<String> wanted(TableDefinition definition) {
    return Stream.concat(
            definition.schema().fields().stream()
                .filter(field -> field.type().isScalar())
                .limit(SPARK_COLUMNS)
                .map(Field::name),
            layoutColumns(definition).stream())
        .toList();
  }

  static List<String> layoutColumns(TableDefinition definition) {
    List<String> columns = new ArrayList<>(definition.key());
    definition.eventTime().ifPresent(columns::add);
    definition.layout().partitions().forEach(field -> columns.add(field.column()));
    columns.addAll(definition.layout().zorderBy());
    return columns;
  }

  StatsIndex plus(List<String> more) {
    return new StatsIndex(
        Stream.concat(columns.stream(), more.stream()).distinct().toList(), typed);
  }

  /**
   * This index without the columns in which the files hold a NaN. No bound keeps Spark from
   * skipping a NaN: it caches the bounds, and prunes the cache by ranges that leave NaN out.
   */
  StatsIndex withoutNans(List<DataFile> files) {
    Set<String> withNans = new HashSet<>();
    for (DataFile file : files) {
      file.stats()
          .forEach(
              (path, stats) -> {
                if (stats.nans() != null && stats.nans() > 0) {
                  withNans.add(String.join(".", path.names()));
                }
              });
    }
    return new StatsIndex(
        columns.stream().filter(column -> !withNans.contains(column)).toList(), typed);
  }

  void write(TableFolder table, TableConfig config) throws IOException {
    ObjectNode root = definitions(table, config);
    ObjectNode all = root.withObjectProperty(Index.DEFINITIONS);
    ObjectNode index = all.putObject(MetadataTable.COLUMN_STATS);
    Stream.of("indexName", "indexType", "indexFunction")
        .forEach(key -> index.put(key, MetadataTable.COLUMN_STATS));
    columns.forEach(index.putArray(Index.COLUMNS)::add);
    index.putObject("indexOptions");
    if (typed) {
      // Releases from before the second version do not know this key.
      index.put("version", "V2");
    }
    table.storage().put(file(table, config), root.toString().getBytes(UTF_8));
  }

  static ObjectNode definitions(TableFolder table, TableConfig config) throws IOException {
    Optional<byte[]> text = table.read(file(table, config));
    return text.isPresent() && Json.MAPPER.readTree(text.get()) instanceof ObjectNode root
        ? root
        : JsonNodeFactory.instance.objectNode();
  }

  private static Location file(TableFolder table, TableConfig config) {
    return table.root().resolve(config.values().getOrDefault(TableConfig.INDEX_DEFINITIONS, PATH));
  }

  /** The columns and struct fields that can have statistics, by Hudi's dotted names. */
  static Map<String, ColumnPath> paths(Schema schema) {
    Map<String, ColumnPath> paths = new LinkedHashMap<>();
    schema.leaves().keySet().forEach(path -> paths.put(String.join(".", path.names()), path));
    return paths;
  }
}
