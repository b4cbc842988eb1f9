package dev.tarn.architect;

import dev.tarn.architect.Draft.Decision;
import dev.tarn.architect.Target.TableType;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.layout.Grain;
import dev.tarn.layout.Layout;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Recommends a new table's type, partitions and file size by the rules of thumb of Hudi's
 * architect, for a life of three years.
 */
final class Advice {
  private static final int DAYS = 1_095;
  private static final double MB = 1 << 20;
  private static final double GB = 1 << 30;
  private static final double UNPARTITIONED_UP_TO = 500 * GB;
  private static final double SMALLEST_PARTITION = 100 * MB;
  private static final double HOURLY_FROM_A_DAY = 24 * 10 * GB;
  private static final int MOST_PARTITIONS = 10_000;

  private final Format format;
  private final Target.Connector connector;
  private final Sample sample;
  private final List<Decision> decisions = new ArrayList<>();

  /**
   * @param upsertKey empty for an append
   */
  record Workload(
      List<String> upsertKey,
      Optional<String> ordering,
      Optional<Field> filter,
      Optional<ByteSize> dailyVolume) {
    double lifetimeBytes() {
      return dailyVolume.map(size -> (double) size.bytes() * DAYS).orElse(0.0);
    }
  }

  Advice(Format format, Target.Connector connector, Sample sample) {
    this.format = format;
    this.connector = connector;
    this.sample = sample;
  }

  List<Decision> decisions() {
    return decisions;
  }

  private <T> T decide(String topic, T value, String choice, String reason) {
    decisions.add(new Decision(topic, choice, reason));
    return value;
  }

  /** Only for Hudi. What decides is who will run compaction, not arithmetic. */
  TableType tableType(Optional<Target.Writes> writes, Optional<String> experience) {
    boolean skilled = experience.filter(level -> !level.equals("none")).isPresent();
    TableType type = skilled ? TableType.MERGE_ON_READ : TableType.COPY_ON_WRITE;
    return decide(
        "Table type",
        type,
        Section.word(type),
        writes.isEmpty()
            ? "It suits appends and upserts alike, and which of them this is has been left open."
            : writes.get() == Target.Writes.APPEND
                ? "Rows are only added, so there is nothing to merge."
                : skilled
                    ? "Rows change, and the operators know enough of Hudi to watch compaction."
                    : "Rows change, but merge-on-read needs operators who are known to have run compaction.");
  }

  Layout layout(Workload load) {
    if (load.dailyVolume.isEmpty()) {
      return unpartitioned(
          load, "The volume is not known, and partitions pay only from about 500 GB.");
    } else if (load.lifetimeBytes() < UNPARTITIONED_UP_TO) {
      return unpartitioned(
          load,
          "Three years come to "
              + size(load.lifetimeBytes())
              + ", and partitions pay only from about 500 GB.");
    }
    Optional<Field> chosen =
        load.filter.or(
            () ->
                sample.schema().fields().stream()
                    .filter(field -> field.type().isTemporal())
                    .findFirst());
    if (chosen.isEmpty()) {
      return unpartitioned(
          load,
          "Partitions follow readers' filters, which are not known, and there is no time column.");
    }
    Field column = chosen.get();
    if (connector == Target.Connector.STOCK
        && format == Format.ICEBERG
        && !load.upsertKey.isEmpty()
        && !load.upsertKey.contains(column.name())) {
      return unpartitioned(
          load, "Iceberg's own upsert can be partitioned only by columns of the key.");
    }
    return column.type().isTemporal() ? byTime(load, column) : byValue(load, column);
  }

  private Layout byTime(Workload load, Field column) {
    String why =
        (load.filter.isPresent()
                ? "Readers filter by "
                : "With no filter known, partitions follow the time in ")
            + Names.quote(column.name());
    if (column.type() == DataType.Primitive.DATE
        && (connector == Target.Connector.TARN || format == Format.ICEBERG)) {
      return partitioned(load, Layout.NONE.withPartitionKey(List.of(column.name())), DAYS, why);
    } else if (connector == Target.Connector.STOCK || format == Format.DELTA) {
      return unpartitioned(
          load,
          "This format and connector cannot safely make partitions from a time. A text column of the day, made in the source, would do.");
    } else if (format == Format.HUDI
        && load.ordering.filter(name -> !name.equals(column.name())).isPresent()) {
      return unpartitioned(
          load,
          "Hudi's time partitions follow the ordering column, which is not the one that readers filter by.");
    }
    boolean hourly = load.lifetimeBytes() / DAYS > HOURLY_FROM_A_DAY;
    // Hudi's grains are parts of the calendar, so a day needs its month and year.
    List<Grain> grains =
        new ArrayList<>(
            format == Format.HUDI
                ? List.of(Grain.YEAR, Grain.MONTH, Grain.DAY)
                : hourly ? List.of() : List.of(Grain.DAY));
    if (hourly) {
      grains.add(Grain.HOUR);
    }
    return partitioned(
        load,
        Layout.NONE.withPartitionedBy(
            grains.stream()
                .map(grain -> PartitionField.of(new Transform.Time(grain), column.name()))
                .toList()),
        hourly ? DAYS * 24 : DAYS,
        why + (hourly ? ", and more than 10 GB come in an hour" : ""));
  }

  private Layout byValue(Workload load, Field column) {
    long values = Math.max(1, sample.distinct().getOrDefault(column.name(), 0L));
    String name = Names.quote(column.name());
    if (!column.type().isInteger() && column.type() != DataType.Primitive.STRING) {
      return unpartitioned(load, name + " is not of a type that makes good partitions.");
    } else if (TargetRules.looksLikeId(column.name())
        || values >= MOST_PARTITIONS
        || values * 2 > sample.rows()) {
      return unpartitioned(
          load,
          name
              + " looks like an identifier, or has too many values: "
              + values
              + " in "
              + sample.rows()
              + " rows.");
    } else if (load.lifetimeBytes() / values < SMALLEST_PARTITION) {
      return unpartitioned(load, "Partitions by " + name + " would hold less than 100 MB each.");
    }
    return partitioned(
        load,
        Layout.NONE.withPartitionKey(List.of(column.name())),
        values,
        "Readers filter by " + name + ", which has few values in the sample");
  }

  private Layout partitioned(Workload load, Layout layout, long count, String why) {
    return decide(
        "Partitioning",
        layout,
        String.join(", ", Layouts.lines(layout)),
        why
            + ": "
            + count
            + " partitions of "
            + size(load.lifetimeBytes() / count)
            + " in three years."
            + (count < MOST_PARTITIONS
                ? ""
                : " That is many; keep under 50,000 by deleting old ones."));
  }

  private Layout unpartitioned(Workload load, String why) {
    decisions.add(new Decision("Partitioning", "none", why));
    return load.filter
        .filter(
            field ->
                connector == Target.Connector.TARN
                    && field.type().isScalar()
                    && !field.type().isBytes()
                    && field.type() != DataType.Primitive.BOOLEAN)
        .map(
            field ->
                format == Format.DELTA
                    ? Layout.NONE.withClusteredBy(List.of(field.name()))
                    : Layout.NONE.withZorderBy(List.of(field.name())))
        .map(
            layout ->
                decide(
                    "Clustering",
                    layout,
                    String.join(", ", Layouts.lines(layout)),
                    "Readers' filters then skip files without any partitions."))
        .orElse(Layout.NONE);
  }

  int fileMegabytes(Workload load, Layout layout) {
    boolean fewPartitions =
        layout.partitionedBy().isEmpty()
            && layout.partitionKey().stream()
                .noneMatch(
                    name ->
                        sample.distinct().getOrDefault(name, 0L) > 100
                            || sample.schema().field(name).type().isTemporal());
    return load.upsertKey.isEmpty() && fewPartitions && load.lifetimeBytes() >= 1024 * GB
        ? decide(
            "File size",
            1024,
            "1024MB",
            "Terabytes of appended rows lie in few partitions. Run 'tarn optimize' regularly to merge each checkpoint's files.")
        : decide(
            "File size",
            120,
            "120MB",
            load.upsertKey.isEmpty()
                ? "The usual size, for a table under a terabyte or with many partitions."
                : "An upsert rewrites or merges whole files, so larger ones cost more.");
  }

  private static String size(double bytes) {
    return new ByteSize((long) bytes).toString();
  }
}
