package dev.tarn.flink.frame;

import dev.tarn.Tarn;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.flink.ConnectorOptions;
import dev.tarn.schema.Names;
import dev.tarn.storage.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.table.api.Expressions;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TablePipeline;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.utils.DataTypeUtils;

/** Declares to Flink where a frame's rows go. Nothing runs here. */
record Sinks(DataFrames frames, Table rows) {
  static final String FILES = "filesystem";
  static final String PARQUET_UTC = "parquet.utc-timezone";

  /**
   * An insert, and what results call its target.
   *
   * @param rehearsal the same insert with its files in another folder, as Flink makes the folders
   *     of a file sink while it plans
   */
  record Write(
      DataFrames frames,
      String name,
      TablePipeline insert,
      Function<Path, TablePipeline> rehearsal) {}

  Write parquet(String path, WriteSpec spec) {
    // By default Flink shifts times by the JVM's zone. Of its two encodings, readers take the
    // older for instants and the newer for wall-clock times.
    Options options = spec.options.copy().orElse(PARQUET_UTC, "true");
    if (LogicalTypeChecks.hasNested(
        rows.getResolvedSchema().toSourceRowDataType().getLogicalType(),
        type -> type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE))) {
      options
          .orElse("parquet.write.int64.timestamp", "true")
          .orElse("parquet.timestamp.time.unit", "micros");
    }
    return files(path, "parquet", spec, options);
  }

  Write json(String path, WriteSpec spec) {
    return files(path, "json", spec, spec.options.copy());
  }

  private Write files(String given, String format, WriteSpec spec, Options options) {
    String path = Options.absolute(given);
    if (path.startsWith("/") || path.startsWith("file:")) {
      frames
          .guarded(() -> tableInTheWay(Location.parse(path), spec.overwrite))
          .ifPresent(
              table -> {
                throw DataFrames.usage(
                    "%s is a table, which plain files in %s would damage. Use writeTable, or another folder."
                        .formatted(table, given));
              });
    }
    return declare(given, FILES, spec, options.ofFiles(path, format));
  }

  /** A table around the folder, or one inside it, which an overwrite would delete. */
  private static Optional<Location> tableInTheWay(Location folder, boolean overwrite) {
    Tarn tarn = Tarn.open();
    List<Storage.Entry> deleted =
        overwrite && Files.isDirectory(folder.toPath()) ? tarn.storage().walk(folder) : List.of();
    return Stream.concat(Stream.of(folder), deleted.stream().map(file -> file.location().parent()))
        .flatMap(start -> Stream.iterate(start, up -> !up.equals(up.parent()), Location::parent))
        .distinct()
        .filter(place -> Files.isReadable(place.toPath()) && tarn.exists(place.path()))
        .findFirst();
  }

  Write table(String path, TableSpec spec) {
    Options options =
        spec.write.options.copy().set(ConnectorOptions.PATH.key(), Options.absolute(path));
    return declare(path, ConnectorOptions.IDENTIFIER, spec.write, options);
  }

  Write generic(String connector, WriteSpec spec) {
    return declare(connector, connector, spec, spec.options);
  }

  private Write declare(String name, String connector, WriteSpec spec, Options options) {
    return frames.guarded(
        () -> {
          Schema.Builder schema = Schema.newBuilder();
          for (Column column : rows.getResolvedSchema().getColumns()) {
            // That these rows have no nulls says nothing of the next ones.
            DataType type = DataTypeUtils.removeTimeAttribute(column.getDataType());
            schema.column(
                column.getName(),
                spec.primaryKey.contains(column.getName()) ? type.notNull() : type.nullable());
          }
          if (!spec.primaryKey.isEmpty()) {
            schema.primaryKey(spec.primaryKey);
          }
          TableDescriptor target =
              options
                  .describe(frames, connector)
                  .schema(schema.build())
                  .partitionedBy(spec.partitionBy.toArray(String[]::new))
                  .build();
          boolean overwrite = allowed(name, spec.overwrite);
          TablePipeline insert = rows.insertInto(target, overwrite);
          return new Write(
              frames,
              name,
              insert,
              folder ->
                  connector.equals(FILES)
                      ? rows.insertInto(
                          target.toBuilder().option("path", folder.toString()).build(), overwrite)
                      : insert);
        });
  }

  /** Matches the columns by name, where Flink would go by their positions. */
  Write catalogTable(String name, WriteMode mode) {
    return frames.guarded(
        () -> {
          List<String> wanted =
              DataType.getFieldNames(
                  frames.catalogTable(name).getResolvedSchema().toSinkRowDataType());
          List<String> given = rows.getResolvedSchema().getColumnNames();
          if (!Set.copyOf(wanted).equals(Set.copyOf(given))) {
            throw new TarnException(
                ErrorCode.SCHEMA_MISMATCH,
                "%s has the columns %s, and the frame has %s. Select or rename its columns to match."
                    .formatted(name, Names.join(wanted), Names.join(given)));
          }

          Table ordered =
              rows.select(wanted.stream().map(Expressions::$).toArray(Expression[]::new));
          TablePipeline insert =
              ordered.insertInto(name, allowed(name, mode == WriteMode.OVERWRITE));
          return new Write(frames, name, insert, folder -> insert);
        });
  }

  private boolean allowed(String name, boolean overwrite) {
    if (overwrite && frames.tables().isStreaming()) {
      throw DataFrames.usage(
          "a stream cannot overwrite " + name + ". Append to it, or use DataFrames.batch().");
    }
    return overwrite;
  }
}
