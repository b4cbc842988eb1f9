package dev.tarn.plan;

import dev.tarn.layout.Grain;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The ways to partition by a column that leave no tiny partition. */
public final class Partitionings {
  private static final List<Grain> GRAINS = List.of(Grain.YEAR, Grain.MONTH, Grain.DAY, Grain.HOUR);
  private static final List<Integer> BUCKETS = List.of(4, 16, 64);

  private Partitionings() {}

  /** In every format's spelling; the layout rules choose among them. */
  static List<List<PartitionField>> of(SampledColumn column, int files) {
    String name = column.field().name();
    DataType type = column.field().type();
    List<List<PartitionField>> all = new ArrayList<>();
    if (column.distinct() <= 2L * files) {
      // Readers disagree on how inexact numbers and bytes are spelled in a folder's name.
      if (!type.isFloating() && !type.isBytes()) {
        all.add(List.of(PartitionField.identity(name)));
      }
    } else {
      BUCKETS.forEach(
          count -> all.add(List.of(PartitionField.of(new Transform.Bucket(count), name))));
    }
    List<PartitionField> nested = new ArrayList<>();
    for (Grain grain : type.isTemporal() ? GRAINS : List.<Grain>of()) {
      all.add(List.of(PartitionField.of(new Transform.Time(grain), name)));
      nested.add(new PartitionField(new Transform.Calendar(grain), name, grain.toString()));
      all.add(List.copyOf(nested));
    }
    return all;
  }

  /**
   * Whether there are several partitions, and each fills a file of a good size. The first and the
   * last period of time may fall short, as the rows start and end within them.
   */
  public static boolean areLarge(List<Simulation.Part> parts, double rowBytes, FileSizes sizes) {
    List<Simulation.Part> judged = parts;
    boolean timed =
        parts.get(0).partition().fields().stream()
            .allMatch(
                field ->
                    field.transform() instanceof Transform.Time
                        || field.transform() instanceof Transform.Calendar);
    if (timed && parts.size() > 3) {
      judged =
          parts.stream()
              .sorted(Comparator.comparing(Partitionings::period, Arrays::compare))
              .toList()
              .subList(1, parts.size() - 1);
    }
    return parts.size() > 1
        && judged.stream().noneMatch(part -> sizes.isSmall(Math.round(part.rows() * rowBytes)));
  }

  private static long[] period(Simulation.Part part) {
    return part.partition().entries().stream()
        .mapToLong(
            entry -> entry.value() instanceof Value.Int number ? number.value() : Long.MIN_VALUE)
        .toArray();
  }
}
