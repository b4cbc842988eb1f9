package dev.tarn.flink.frame;

import dev.tarn.SplitScan;
import dev.tarn.Tarn;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.ReadOptions;
import dev.tarn.core.ReadOptions.FileFormat;
import dev.tarn.core.TarnException;
import dev.tarn.flink.ConnectorOptions;
import dev.tarn.flink.FlinkTypes;
import dev.tarn.flink.source.SourceOptions;
import dev.tarn.schema.Names;
import java.time.Duration;
import java.util.Optional;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.types.utils.TypeConversions;

/** Declares to Flink what a reader reads. */
final class Sources {
  private final DataFrames frames;
  private final ReadSpec spec;
  private final Options options;

  Sources(DataFrames frames, ReadSpec spec) {
    this.frames = frames;
    this.spec = spec;
    this.options = spec.options.copy();
  }

  Table files(String given, FileFormat format) {
    String path = Options.absolute(given);
    if (spec.monitorInterval.isPresent()) {
      return watched(path, format, spec.monitorInterval.get());
    }
    ReadOptions text = spec.text.format().isPresent() ? spec.text : spec.text.withFormat(format);
    options.setAll(SourceOptions.of(path, text));
    return declare(
        ConnectorOptions.IDENTIFIER,
        spec.schema.orElseGet(() -> toFlink(SplitScan.columnsOf(Tarn.open(), path, text))));
  }

  private Table watched(String path, FileFormat format, Duration interval) {
    ReadOptions text = spec.text;
    ReadOptions plain =
        format == FileFormat.CSV ? ReadOptions.DEFAULTS.withoutHeader() : ReadOptions.DEFAULTS;
    if (!text.equals(text.delimiter().map(plain::withDelimiter).orElse(plain))) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "Flink's readers, which watch a folder, take no header line and no text setting but the delimiter. For CSV give text(ReadOptions.DEFAULTS.withoutHeader()), and the rest as Flink's options.");
    }
    text.delimiter()
        .ifPresent(
            mark -> options.set("csv.field-delimiter", mark == '\t' ? "\\t" : mark.toString()));
    if (format == FileFormat.PARQUET) {
      options.orElse(Sinks.PARQUET_UTC, "true");
    }
    options
        .ofFiles(path, format == FileFormat.JSONL ? "json" : Names.fold(format.name()))
        .set("source.monitor-interval", interval.toMillis() + "ms");
    return declare(Sinks.FILES, givenSchema("a watched folder"));
  }

  Table table(String given) {
    refuseWatching();
    String path = Options.absolute(given);
    options.set(ConnectorOptions.PATH.key(), path);
    Optional<String> asOf = Optional.ofNullable(options.toMap().get(SourceOptions.AS_OF.key()));
    return declare(
        ConnectorOptions.IDENTIFIER,
        spec.schema.orElseGet(() -> toFlink(SplitScan.pin(Tarn.open(), path, asOf).schema())));
  }

  Table generic(String connector) {
    refuseWatching();
    return declare(connector, givenSchema("the connector " + connector));
  }

  private void refuseWatching() {
    if (spec.monitorInterval.isPresent() || !spec.text.equals(ReadOptions.DEFAULTS)) {
      throw DataFrames.usage("monitorInterval and text are for files. Leave them out here.");
    }
  }

  private Schema givenSchema(String what) {
    return spec.schema.orElseThrow(
        () ->
            DataFrames.usage(
                what + " needs a schema. Give one, as in new ReadSpec().schema(\"id BIGINT\")."));
  }

  private static Schema toFlink(dev.tarn.schema.Schema columns) {
    return Schema.newBuilder()
        .fromRowDataType(TypeConversions.fromLogicalToDataType(FlinkTypes.toFlink(columns)))
        .build();
  }

  private Table declare(String connector, Schema columns) {
    Schema.Builder schema = Schema.newBuilder().fromSchema(columns);
    spec.additions.forEach(addition -> addition.accept(schema));
    return frames
        .environment()
        .from(
            options
                .describe(frames, connector)
                .schema(schema.build())
                .partitionedBy(spec.partitionBy.toArray(String[]::new))
                .build());
  }
}
