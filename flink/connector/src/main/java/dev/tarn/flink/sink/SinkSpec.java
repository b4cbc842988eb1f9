package dev.tarn.flink.sink;

import dev.tarn.StagedLoad;
import dev.tarn.StagedLoad.Keys;
import dev.tarn.StagedLoad.Replaces;
import dev.tarn.core.TarnException;
import dev.tarn.flink.ConnectorOptions;
import dev.tarn.flink.ConnectorOptions.WriteMode;
import dev.tarn.flink.FlinkTypes;
import dev.tarn.flink.TableAddress;
import dev.tarn.flink.isolation.Isolation;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.types.logical.RowType;

/**
 * A sink's declaration, as it travels to the subtasks.
 *
 * @param identifier the table's name in Flink
 */
record SinkSpec(
    String identifier,
    TableAddress address,
    RowType rows,
    Map<String, String> options,
    List<String> primaryKey,
    List<String> partitionColumns,
    Replaces replaces)
    implements Serializable {
  private static final Pattern FLAG = Pattern.compile("(?<!\\S)--(mode upsert|[a-z]+(?:-[a-z]+)*)");

  SinkSpec replacing(Replaces other) {
    return new SinkSpec(identifier, address, rows, options, primaryKey, partitionColumns, other);
  }

  Configuration settings() {
    return Configuration.fromMap(options);
  }

  /** Whether rows may update and delete, which Flink plans for only with a declared key. */
  boolean takesChanges() {
    return !primaryKey.isEmpty() && keys() == Keys.UPSERT;
  }

  private Keys keys() {
    return settings()
        .getOptional(ConnectorOptions.WRITE_MODE)
        .map(mode -> mode == WriteMode.APPEND ? Keys.APPEND : Keys.UPSERT)
        .orElse(primaryKey.isEmpty() ? Keys.UPSERT_IF_KEYED : Keys.UPSERT);
  }

  private StagedLoad.Options loading() {
    return new StagedLoad.Options(
        ConnectorOptions.tableOptions(options, primaryKey, partitionColumns),
        keys(),
        replaces,
        settings().get(ConnectorOptions.ALLOW_REPLAY));
  }

  /** Changes nothing. Returns the columns by which rows replace each other, if they do. */
  List<String> check() {
    return call(
        () ->
            StagedLoad.check(address.tarn(), address.table(), FlinkTypes.toTarn(rows), loading()));
  }

  StagedLoad open() {
    return call(
        () -> StagedLoad.open(address.tarn(), address.table(), FlinkTypes.toTarn(rows), loading()));
  }

  /** Calls into Tarn, whose advice then names the connector's options instead of flags. */
  static <T> T call(Supplier<T> work) {
    try {
      return Isolation.call(work::get);
    } catch (TarnException e) {
      Matcher flags = FLAG.matcher(String.valueOf(e.getMessage()));
      throw flags.find()
          ? new TarnException(
              e.code(), flags.replaceAll(flag -> option(flag.group(1))), e.getCause())
          : e;
    }
  }

  private static String option(String flag) {
    return switch (flag) {
      case "format" -> "'table-format'";
      case "key" -> "the PRIMARY KEY";
      case "mode upsert" -> "'write-mode' = 'upsert'";
      case "rewrite-all", "batch-id" -> "--" + flag;
      default -> "'" + flag + "'";
    };
  }

  /** Leaves out the options, which may hold a password. */
  @Override
  public String toString() {
    return identifier;
  }
}
