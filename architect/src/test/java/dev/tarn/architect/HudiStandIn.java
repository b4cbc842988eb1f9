package dev.tarn.architect;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.factories.DynamicTableSinkFactory;

/**
 * Stands in for Hudi's table factory at planning. Unlike the real one it refuses any option that is
 * not in the list of Hudi's documented ones, where that list is there.
 */
public final class HudiStandIn implements DynamicTableSinkFactory {
  static final Path OPTIONS =
      Path.of(System.getProperty("tarn.shared", ""), "notes", "hudi-flink-options.tsv");

  /** Options of the write client, which the sink hands on. */
  private static final String LOCK =
      "hoodie\\.write\\.lock\\.(provider|dynamodb\\.(table|region)|zookeeper\\.(url|port)|hivemetastore\\.(database|table))";

  @Override
  public String factoryIdentifier() {
    return "hudi";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    Map<String, String> options = context.getCatalogTable().getOptions();
    ResolvedSchema schema = context.getCatalogTable().getResolvedSchema();
    require(!options.getOrDefault("path", "").isEmpty(), "path is empty");
    require(
        "insert".equals(options.get("write.operation")) || schema.getPrimaryKey().isPresent(),
        "no key");
    require(
        !options.containsKey("ordering.fields")
            || schema.getColumnNames().contains(options.get("ordering.fields")),
        "no such ordering field");
    require(
        schema.getColumnNames().stream().allMatch(name -> name.matches("[A-Za-z_]\\w*")),
        "a name that Avro refuses");
    if (Files.exists(OPTIONS)) {
      options.forEach(
          (key, value) ->
              require(
                  key.equals("connector") || key.matches(LOCK) || isDocumented(key, value),
                  "Hudi has no option " + key + " = " + value));
    }
    return new Nowhere();
  }

  private static boolean isDocumented(String key, String value) {
    try (Stream<String> lines = Files.lines(OPTIONS)) {
      return lines
          .map(line -> line.split("\t", -1))
          .filter(row -> row[0].equals(key))
          .anyMatch(
              row ->
                  (row[3].isEmpty() || List.of(row[3].split("\\|")).contains(value))
                      && value.matches(
                          switch (row[1]) {
                            case "int", "long" -> "\\d+";
                            case "double" -> "\\d+(\\.\\d+)?";
                            case "boolean" -> "true|false";
                            default -> ".+";
                          }));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ValidationException(otherwise);
    }
  }

  private static final class Nowhere implements DynamicTableSink, SupportsPartitioning {
    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
      return ChangelogMode.upsert();
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
      return SinkV2Provider.of(new DiscardingSink<>());
    }

    @Override
    public void applyStaticPartition(Map<String, String> partition) {}

    @Override
    public DynamicTableSink copy() {
      return new Nowhere();
    }

    @Override
    public String asSummaryString() {
      return "hudi";
    }
  }
}
