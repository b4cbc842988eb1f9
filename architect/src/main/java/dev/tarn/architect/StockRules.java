package dev.tarn.architect;

import dev.tarn.architect.ColumnType.Kind;
import dev.tarn.architect.Target.Lifecycle;
import dev.tarn.architect.Target.TableType;
import dev.tarn.architect.Target.Writes;
import dev.tarn.core.Format;
import dev.tarn.schema.DataType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The traps of the formats' own Flink connectors. */
final class StockRules {
  private static final String USE_TARN = "Use connector: tarn";

  private final Source source;
  private final Target target;
  private final Section at;

  private StockRules(Source source, Target target) {
    this.source = source;
    this.target = target;
    this.at = target.at;
  }

  static void check(Source source, Target target) {
    StockRules rules = new StockRules(source, target);
    if (target.is(Format.DELTA)) {
      target.at.report(
          Code.WRITE_PATH_UNSUPPORTED,
          "connector",
          "No connector of Delta's own has been verified on Flink 1.20.",
          USE_TARN + ".");
      return;
    }
    rules.common();
    if (target.is(Format.HUDI)) {
      rules.hudiWrites();
      rules.hudiColumns();
      rules.hudiLock();
    } else if (target.is(Format.ICEBERG)) {
      rules.iceberg();
    }
  }

  private void common() {
    if (target.is(Target.Writers.MULTIPLE)) {
      at.report(
          Code.MULTI_WRITER_REVIEW,
          "writers",
          "With a stock connector, several writers are safe only if each has the same lock and settings, which one design cannot show.",
          USE_TARN + ", or make this job the only writer.");
    }
    if (at.has("table")) {
      at.report(
          Code.EXTERNAL_CATALOG_REVIEW,
          "table",
          "A stock connector has not been verified with a catalog.",
          USE_TARN + ", or give location.");
    }
    if (!target.is(Lifecycle.EXISTING)) {
      Stream.of("zorder_by", "sort_order")
          .filter(at::has)
          .forEach(field -> unsupported(field, field));
    }
    // Iceberg's sink writes hidden partitions, though its DDL cannot make them.
    if (!(target.is(Lifecycle.EXISTING) && target.is(Format.ICEBERG))) {
      target.layout.partitionedBy().stream()
          .filter(field -> !field.isIdentity() || field.isAliased())
          .forEach(field -> unsupported("partitioned_by", field.toString()));
    }
  }

  private void unsupported(String field, String what) {
    at.report(
        Code.STOCK_LAYOUT_UNSUPPORTED,
        field,
        "The stock connector's DDL cannot express " + what + ".",
        USE_TARN
            + (target.is(Format.ICEBERG)
                ? ", or make the table with 'tarn create' and write lifecycle: existing."
                : "."));
  }

  private void hudiWrites() {
    at.require(
        "table_type",
        Code.LOAD_BEARING_VALUE_REQUIRED,
        "Write copy_on_write or merge_on_read; a table keeps its type.");
    if (target.is(Writes.APPEND)) {
      at.ignored("event_time", "Hudi's append orders nothing");
      if (target.is(TableType.MERGE_ON_READ)) {
        at.report(
            Code.MOR_APPEND_ONLY_UNSUPPORTED,
            "table_type",
            "An append to a merge-on-read table switches its compaction off.",
            "Write copy_on_write.");
      }
      if (at.has("bucket_index")) {
        at.report(
            Code.STOCK_LAYOUT_UNSUPPORTED,
            "bucket_index",
            "Hudi's sink refuses a bucket index in append mode.",
            USE_TARN + ", or remove bucket_index.");
      }
    } else if (target.is(Writes.UPSERT)) {
      if (at.has("bucket_index")) {
        at.report(
            Code.MUTABLE_INDEX_CONFIGURATION_UNSUPPORTED,
            "bucket_index",
            "Only the index in Flink's state has been verified; a bucket index doubles a key that changes partition.",
            USE_TARN + ", or remove bucket_index.");
      }
      target
          .eventTime
          .filter(
              column ->
                  column.nullable()
                      || column.is(
                          type -> type.kind() != Kind.BIGINT && type.kind() != Kind.TIMESTAMP))
          .ifPresent(
              column ->
                  at.report(
                      Code.MUTABLE_ORDERING_FIELD_INVALID,
                      at.has("ordering") ? "ordering" : "event_time",
                      "Hudi's sink cannot be trusted to order by "
                          + column
                          + ", which is "
                          + column.declaration()
                          + ".",
                      "Name a BIGINT or TIMESTAMP(p) column that is NOT NULL."));
      if (source.deletes() == Source.Deletes.KEY_ONLY) {
        at.report(
            Code.MUTABLE_DELETE_PAYLOAD_UNSUPPORTED,
            "writes",
            "The source's deletes carry only a key, and Hudi's sink needs their ordering and partition values.",
            USE_TARN + ", or a source with full rows.");
      }
    }
    if (target.fileSize.filter(size -> size.bytes() % (1 << 20) != 0).isPresent()) {
      at.invalid(
          "target_file_size",
          "Hudi's sink takes a file size in whole megabytes.",
          "Write one such as 120MB.");
    }
  }

  /** Keys and folders are the text of Flink's internal values. */
  private void hudiColumns() {
    List<Column> partitions =
        target.partitionColumns().stream()
            .filter(column -> target.partitionsBy(column.name()))
            .toList();
    for (Column column : target.key) {
      refuseBinary("key", column);
      if (column.is(type -> type.kind().hasClock() && type.size() > 3)) {
        at.report(
            Code.TIMESTAMP_KEY_COLLISION,
            "key",
            "Hudi's sink cuts the key "
                + column
                + " to milliseconds, so different rows would share one.",
            "Use a precision of 3 or less, or another key.");
      } else if (target.key.size() == 1 && column.field().type() == DataType.Primitive.STRING) {
        at.report(
            Code.EMPTY_VALUE_RISK,
            "key",
            "An empty text in " + column + " fails the job.",
            "Make sure that the source has none.");
      }
    }
    for (Column column : partitions) {
      refuseBinary(target.partitionField(), column);
      partitionTrap(column, partitions.size() > 1 || target.key.size() > 1)
          .ifPresent(
              trap ->
                  at.report(
                      Code.PARTITION_TYPE_UNSAFE,
                      target.partitionField(),
                      "With " + column + " as a partition, " + trap + ".",
                      "Partition by a STRING or integer column. "
                          + USE_TARN
                          + " for dates and day(...)."));
      if (column.nullable()) {
        at.report(
            Code.EMPTY_VALUE_RISK,
            target.partitionField(),
            "Nulls and empty texts in " + column + " share the folder __HIVE_DEFAULT_PARTITION__.",
            "Declare it NOT NULL if it never is.");
      }
    }
    target.columns.stream()
        .filter(column -> column.is(Kind.TIMESTAMP, Kind.TIMESTAMP_LTZ))
        .forEach(
            column ->
                column.report(
                    at,
                    Code.TYPE_STORED_DIFFERENTLY,
                    "is stored by Hudi's sink as "
                        + (column.is(Kind.TIMESTAMP)
                            ? "an instant in UTC."
                            : "a time without a zone."),
                    "Read it in UTC from other engines."));
  }

  private static Optional<String> partitionTrap(Column column, boolean complexKey) {
    if (column.is(type -> type.kind().hasClock())) {
      return Optional.of(
          "Hudi's sink makes hourly folders, misdates them or fails at its start, as the precision has it");
    } else if (column.is(Kind.DATE) && complexKey) {
      return Optional.of(
          "and several key or partition columns, Hudi's sink names folders by day number, which other engines misread");
    }
    return column.is(Kind.FLOAT, Kind.DOUBLE, Kind.DECIMAL)
        ? Optional.of("folders are named by a number's raw text, which other engines misread")
        : Optional.empty();
  }

  private void refuseBinary(String field, Column column) {
    if (column.field().type().isBytes()) {
      at.report(
          Code.BINARY_ROUTING_FIELD_UNSUPPORTED,
          field,
          "Hudi's sink routes by the Java identity of "
              + column
              + ", so equal bytes would part ways.",
          "Use a STRING column, such as the bytes in hexadecimal.");
    }
  }

  private void hudiLock() {
    if (target.location.filter(Addresses::isOnObjectStore).isEmpty()) {
      return;
    }
    String fix = "Write lock: {provider: storage}, or use dynamodb, zookeeper or hive.";
    if (!at.has("lock")) {
      at.report(
          Code.LOCK_PROVIDER_REQUIRED,
          "lock",
          "Even for one writer Hudi's sink installs a file lock, which fails on an object store.",
          fix);
    } else if (target.lock.containsValue(Locks.Provider.FILESYSTEM.className)) {
      at.report(
          Code.FILESYSTEM_LOCK_UNSAFE,
          "lock",
          "A file lock needs atomic creation, which Hudi does not assume of an object store.",
          fix);
    }
  }

  private void iceberg() {
    if (target
        .location
        .filter(address -> StockOptions.hadoopTable(address).isEmpty())
        .isPresent()) {
      at.report(
          Code.LOCATION_UNSUPPORTED,
          "location",
          "Iceberg's Hadoop catalog finds a table at warehouse/database/table, with no '.', ':', '$' or '#' in the last two.",
          "Give a location at least two folders deep, without those signs.");
    }
    if (!target.is(Writes.UPSERT)) {
      return;
    }
    target.partitionColumns().stream()
        .filter(column -> !target.key.isEmpty() && !target.key.contains(column))
        .forEach(
            column ->
                at.report(
                    Code.PARTITION_OUTSIDE_KEY,
                    target.partitionField(),
                    "Iceberg's upsert looks in one partition only, and refuses "
                        + column
                        + " as it is not in the key.",
                    USE_TARN + ", or add it to key if it never changes."));
    // The job keeps the newest row of each key in its state, which knows only what it has seen.
    if (target.eventTime.isPresent()
        && (target.is(Lifecycle.EXISTING) || source.deletes() != Source.Deletes.NONE)) {
      at.report(
          Code.ICEBERG_ORDERING_UNSUPPORTED,
          at.has("ordering") ? "ordering" : "event_time",
          "Iceberg's sink lets the last row to arrive win, and the job cannot order against stored rows or deletes.",
          USE_TARN + ", or drop ordering if the source has a key and keeps its order.");
    }
  }
}
