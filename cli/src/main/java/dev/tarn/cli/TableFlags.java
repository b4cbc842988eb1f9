package dev.tarn.cli;

import static dev.tarn.cli.TableCommand.ifGiven;
import static dev.tarn.cli.TableCommand.names;
import static dev.tarn.cli.TableCommand.parts;

import dev.tarn.TableOptions;
import dev.tarn.core.Format;
import dev.tarn.schema.Names;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that describe a new table. */
final class TableFlags {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "iceberg (the default), delta or hudi.")
  @Nullable Format format;

  @Option(
      names = "--partition-key",
      paramLabel = "COLUMNS",
      description = "Partitions by the values of columns, such as region,day.")
  @Nullable String partitionKey;

  @Option(
      names = "--partitioned-by",
      paramLabel = "FIELDS",
      description = "Iceberg, Hudi: partitions by transforms, such as \"day(ts), bucket(16, id)\".")
  @Nullable String partitionedBy;

  @Mixin SettingFlags settings = new SettingFlags();

  @Option(
      names = "--bucket-index",
      paramLabel = "COLUMN:N",
      description = "Hudi: hashes a key column into N files a partition.")
  @Nullable String bucketIndex;

  @Option(
      names = "--key",
      paramLabel = "COLUMNS",
      description = "The columns by which upserts and deletes find a row.")
  @Nullable String key;

  @Option(
      names = "--event-time",
      paramLabel = "COLUMN",
      description = "The column whose newest value wins an upsert.")
  @Nullable String eventTime;

  TableOptions options() {
    TableOptions options = new TableOptions();
    ifGiven(format, options::format);
    ifGiven(partitionKey, text -> options.partitionKey(names(text)));
    ifGiven(partitionedBy, text -> options.partitionedBy(parts(text)));
    ifGiven(settings.clusteredBy, text -> options.clusteredBy(names(text)));
    ifGiven(settings.zorderBy, text -> options.zorderBy(names(text)));
    ifGiven(settings.columnWeights, text -> options.columnWeights(parts(text)));
    ifGiven(settings.sortOrder, text -> options.sortOrder(parts(text)));
    ifGiven(settings.targetFileSize, options::targetFileSize);
    ifGiven(bucketIndex, options::bucketIndex);
    ifGiven(key, text -> options.key(names(text)));
    ifGiven(eventTime, text -> options.eventTime(Names.unquote(text)));
    settings.forEachProperty(options::property);
    return options;
  }
}
