package dev.tarn.architect;

import dev.tarn.architect.ColumnType.Kind;
import dev.tarn.architect.Target.Connector;
import dev.tarn.architect.Target.GeneratedKeys;
import dev.tarn.architect.Target.TableType;
import dev.tarn.architect.Target.Writes;
import dev.tarn.core.Format;
import dev.tarn.format.TableFormat;
import dev.tarn.layout.PartitionField;
import dev.tarn.metadata.Adapters;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Names;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Optional;

/** What holds for a target under every connector, alone and against its source. */
final class TargetRules {
  private static final String UPSERT_INSTEAD = "Write writes: upsert, with key and ordering.";

  private final Source source;
  private final Target target;
  private final Section at;

  private TargetRules(Source source, Target target) {
    this.source = source;
    this.target = target;
    this.at = target.at;
  }

  static void check(Source source, Target target, Storage storage) {
    TargetRules rules = new TargetRules(source, target);
    OptionRules.check(target);
    rules.columns();
    rules.settings();
    if (target.is(Writes.APPEND)) {
      rules.append();
    } else if (target.is(Writes.UPSERT)) {
      rules.upsert();
    }
    if (target.format.isPresent() && !target.columns.isEmpty()) {
      TableFormat adapter = Adapters.of(storage, target.format.get());
      rules.storage(target.format.get(), adapter);
      Layouts.check(target, target.format.get(), adapter);
    }
    if (target.is(Connector.STOCK)) {
      StockRules.check(source, target);
    }
  }

  private void columns() {
    for (Column column : source.columns().isEmpty() ? List.<Column>of() : target.columns) {
      Optional<Column> given = Column.find(source.columns(), column.name());
      if (given.isEmpty()) {
        column.report(
            at,
            Code.SOURCE_SCHEMA_MISMATCH,
            "is not in the source.",
            "Add it to the source's columns, or remove it here.");
      } else if (given.get().type().isPresent()
          && column.type().isPresent()
          && !given.get().declaration().equals(column.declaration())) {
        column.report(
            at,
            Code.SOURCE_SCHEMA_MISMATCH,
            "is "
                + column.declaration()
                + " here and "
                + given.get().declaration()
                + " in the source, on line "
                + given.get().line()
                + ".",
            "Declare it alike in both; nothing is cast.");
      }
    }
    for (Column column : target.partitionColumns()) {
      if (target.partitionsBy(column.name()) && looksLikeId(column.name())) {
        at.report(
            Code.HIGH_CARDINALITY_PARTITION_TRAP,
            target.partitionField(),
            column + " looks like an identifier, and each of its values gets a partition.",
            "Unless it has few values, cluster by it instead.");
      }
    }
  }

  static boolean looksLikeId(String column) {
    return column.matches("(?i)(.*_)?(id|uuid)");
  }

  private void settings() {
    if (target.format.isPresent() && target.connector.isPresent() && !target.isStock(Format.HUDI)) {
      at.ignored("lock", "only Hudi's own connector takes a lock provider");
    }
    if (at.has("key")) {
      at.ignored("generated_keys", "the table has a key");
    } else if (target.format.isPresent() && !target.is(Format.HUDI) && target.is(Writes.APPEND)) {
      at.ignored("generated_keys", "only Hudi generates keys");
    }
    if (at.has("ordering")) {
      at.ignored("event_time", "ordering is the event time already");
    }
    if (at.texts("ordering").size() > 1 || at.texts("event_time").size() > 1) {
      at.report(
          Code.MUTABLE_ORDERING_FIELD_INVALID,
          at.has("ordering") ? "ordering" : "event_time",
          "Versions of a row are ordered by one column only.",
          "Name one.");
    }
    if (target.is(Connector.TARN)
        && target.location.filter(address -> Addresses.inTarn(address).isEmpty()).isPresent()) {
      at.report(
          Code.LOCATION_UNSUPPORTED,
          "location",
          "Tarn's connector does not reach this store.",
          "Use a local path, s3:// or webhdfs://, or connector: stock.");
    }
    if (target.format.isPresent()
        && !target.is(Format.HUDI)
        && target.connector.isPresent()
        && target.writes.isPresent()) {
      TableType real =
          target.isStock(Format.ICEBERG) && target.is(Writes.UPSERT)
              ? TableType.MERGE_ON_READ
              : TableType.COPY_ON_WRITE;
      if (!target.is(real)) {
        at.ignored(
            "table_type",
            "only Hudi has table types, and this connector writes as "
                + Section.word(real)
                + " does");
      }
    }
  }

  private void append() {
    if (source.changelog().equals(Optional.of(Source.Changelog.UPSERT))) {
      at.report(
          Code.SOURCE_CHANGELOG_NOT_APPEND_ONLY,
          "writes",
          "The source has updates, which an append would store as more rows.",
          UPSERT_INSTEAD);
    }
    boolean duplicates = source.replays().equals(Optional.of(Source.Replays.DUPLICATES_ACCEPTABLE));
    if (source.replays().equals(Optional.of(Source.Replays.MUST_COLLAPSE))) {
      at.report(
          Code.REPLAY_IDEMPOTENCE_UNSUPPORTED,
          "writes",
          "Replayed rows must collapse, but an append keeps every copy, key or not.",
          UPSERT_INSTEAD);
    } else if (at.has("key") && duplicates && target.is(Format.HUDI) && target.is(Connector.TARN)) {
      at.report(
          Code.APPEND_KEY_NOT_UNIQUE,
          "key",
          "Replays would repeat a key, and Tarn keeps Hudi's record keys unique.",
          "Write writes: upsert with ordering, or generated_keys: accepted in place of key.");
    } else if (target.is(Format.HUDI) && target.is(Connector.TARN) && madeUpKeysRepeat()) {
      at.report(
          Code.APPEND_KEY_NOT_UNIQUE,
          "key",
          "Random rows would repeat this key, and Tarn keeps Hudi's record keys unique.",
          "Put a BIGINT or STRING column that is not a partition in the key, or upsert.");
    } else if (at.has("key") && duplicates) {
      at.report(
          Code.STABLE_KEY_NOT_IDEMPOTENT,
          "key",
          "An append does not look at the key, so a replayed row is stored again.",
          "To keep one row a key, upsert.");
    }
    if (target.is(Connector.STOCK)
        || !target.is(Format.HUDI)
        || target.layout.partitions().stream().allMatch(PartitionField::isIdentity)) {
      at.ignored(
          "ordering", "an append replaces no rows (a table's time column goes under event_time)");
    }
    if (!at.has("key") && target.is(Format.HUDI) && target.is(GeneratedKeys.DECLINED)) {
      at.report(
          Code.AUTO_KEY_DECLINED,
          "generated_keys",
          "Generated keys are declined, and there is no other key.",
          "Give key.");
    } else if (!at.has("key") && target.is(Format.HUDI)) {
      if (!at.has("generated_keys")) {
        at.report(
            Code.AUTO_KEY_ACCEPTANCE_REQUIRED,
            "key",
            "Without a key Hudi generates one, and the table can never take upserts.",
            "Give key, or write generated_keys: accepted.");
      } else if (target.is(GeneratedKeys.ACCEPTED)) {
        at.report(
            Code.AUTO_KEY_DURABILITY,
            "generated_keys",
            "A generated key differs each time that a row is written, and the table keeps this choice.",
            "Give key if rows may ever be updated or deleted.");
      }
    }
  }

  private boolean madeUpKeysRepeat() {
    return !target.key.isEmpty()
        && source.feed().orElse(null) instanceof Feed.Datagen random
        && target.key.stream()
            .noneMatch(column -> !target.partitionsBy(column.name()) && random.keepsApart(column));
  }

  private void upsert() {
    if (!at.has("key") && at.has("generated_keys")) {
      at.report(
          Code.MUTABLE_AUTO_KEY_UNSUPPORTED,
          "generated_keys",
          "A generated key never comes twice, so an upsert would replace nothing.",
          "Give key instead.");
    } else {
      at.require(
          "key", Code.RECORD_KEY_REQUIRED, "Name the columns by which an upsert finds its row.");
    }
    if (!at.has("event_time") && (target.isStock(Format.HUDI) || !source.isOrdered())) {
      at.require(
          "ordering",
          Code.MUTABLE_ORDERING_FIELD_REQUIRED,
          "Name the column whose greatest value wins; otherwise a late or replayed row would replace a newer one.");
    }
    if (!source.key().isEmpty()
        && !target.key.isEmpty()
        && !Keys.same(Keys.names(source.key()), Keys.names(target.key))) {
      at.report(
          Code.MUTABLE_SOURCE_CHANGELOG_UNSUPPORTED,
          "key",
          "The source's changes go by "
              + Names.join(Keys.names(source.key()))
              + ", so under another key they would miss or merge rows.",
          "Use the source's key.");
    }
  }

  private void storage(Format format, TableFormat adapter) {
    for (Column column : target.columns) {
      String legal =
          target.isStock(Format.HUDI)
              ? adapter.storableName(column.name().replaceAll("\\W", "_"))
              : adapter.storableName(column.name());
      if (!legal.equals(column.name())) {
        column.report(
            at,
            Code.SCHEMA_FIELD_NAME_UNSUPPORTED,
            "has a name that " + format.title() + " cannot store.",
            "Call it " + legal + ", in the source too.");
      }
      if (format == Format.HUDI && Names.fold(column.name()).startsWith("_hoodie_")) {
        column.report(
            at,
            Code.HUDI_METADATA_FIELD_CONFLICT,
            "has a name of the kind that Hudi's writer uses for itself.",
            "Rename it, or leave it out of the target.");
      }
      DataType type = column.field().type();
      if (!adapter.storableType(type).equals(type)
          || column.is(Kind.CHAR, Kind.VARCHAR, Kind.VARBINARY)) {
        column.report(
            at,
            Code.TYPE_STORED_DIFFERENTLY,
            "is stored as "
                + adapter.storableType(type)
                + ", with no check of its range or length.",
            "Expect that type when you read it.");
      } else if (column.is(it -> it.kind() == Kind.TIME && it.size() > 0)) {
        column.report(
            at,
            Code.TYPE_STORED_DIFFERENTLY,
            "may lose its fraction: Flink 1.20 reads a time of day in whole seconds.",
            "Use TIMESTAMP(p) or STRING to keep it.");
      }
    }
  }
}
