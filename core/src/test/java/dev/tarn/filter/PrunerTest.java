package dev.tarn.filter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Location;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.layout.Grain;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.layout.TransformValues;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PrunerTest {
  private static final ColumnPath TS = ColumnPath.of("ts");
  private static final Schema SCHEMA = Schema.parse("ts timestamp");

  @Test
  void aFileIsNeverSkippedForAFilterThatOneOfItsRowsPasses() {
    Random random = new Random(5);
    List<List<Transform>> layouts =
        List.of(
            List.of(new Transform.Identity()),
            List.of(new Transform.Bucket(3), new Transform.AlwaysNull()),
            List.of(new Transform.Time(Grain.MONTH)),
            List.of(new Transform.Time(Grain.HOUR)),
            List.of(new Transform.Calendar(Grain.YEAR), new Transform.Calendar(Grain.WEEK)),
            List.of(new Transform.Calendar(Grain.DAY), new Transform.Calendar(Grain.HOUR)),
            Stream.of(Grain.YEAR, Grain.MONTH, Grain.DAY)
                .<Transform>map(Transform.Calendar::new)
                .toList());
    int skipped = 0;
    for (int round = 0; round < 20_000; round++) {
      Value row = time(random);
      List<Partition.Entry> entries =
          layouts.get(random.nextInt(layouts.size())).stream()
              .map(
                  transform ->
                      new Partition.Entry(
                          PartitionField.of(transform, "ts"),
                          TransformValues.apply(transform, DataType.Primitive.TIMESTAMP, row)))
              .toList();
      ColumnStats stats =
          new ColumnStats(
              random.nextBoolean() ? row : null, random.nextBoolean() ? row : null, 0L, null);
      DataFile file =
          new DataFile(
              new Location("/f"),
              1,
              1,
              Partition.of(entries),
              Map.of(TS, stats),
              DataFile.Pending.NONE);
      Filter.Compare filter =
          new Filter.Compare(
              TS,
              Comparison.values()[random.nextInt(6)],
              random.nextInt(4) == 0 ? row : time(random));
      if (!new Pruner(SCHEMA).mayMatch(filter, file)) {
        assertThat(filter.comparison().holds(row.compareTo(filter.value())))
            .as("%s in %s", filter, file)
            .isFalse();
        skipped++;
      }
    }
    assertThat(skipped).isGreaterThan(5_000);
  }

  /** Around the start of 1970, where counts change sign and ISO weeks straddle the year. */
  private static Value time(Random random) {
    return new Value.Int((random.nextInt(2_000) - 1_000) * Micros.PER_HOUR + random.nextInt(3) - 1);
  }
}
