package dev.tarn.plan;

import static dev.tarn.plan.Samples.DISTINCT;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Location;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.plan.OverlapSelector.SampledFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverlapSelectorTest {
  private static final int ROWS_PER_FILE = 100;
  private static final FileSizes SIZES = new FileSizes(ROWS_PER_FILE);

  private final List<SampledFile> table = new ArrayList<>();
  private int names;

  @ParameterizedTest
  @CsvSource({"2, 64", "3, 64"})
  void aHundredAppendsStayCheapAndWellClustered(int columns, int files) {
    int start = files * ROWS_PER_FILE;
    int step = start / 100;
    Sample all = Samples.of(new Random(7), 2 * start, Collections.nCopies(columns, DISTINCT));
    write(all, IntStream.range(0, start).toArray());
    assertThat(optimize(all, start)).isZero();
    long rewritten = 0;
    double worst = 0;
    for (int rows = start + step; rows <= 2 * start; rows += step) {
      write(all, IntStream.range(rows - step, rows).toArray());
      long bytes = optimize(all, rows);
      if (rows == start + step) {
        assertThat(bytes).isLessThan(start / 10);
      }
      rewritten += bytes;
      Sample seen = all.select(IntStream.range(0, rows).toArray());
      worst =
          Math.max(
              worst,
              meanShare(seen, table.stream().map(SampledFile::rows).toList())
                  / meanShare(seen, CellPlanner.files(seen, SIZES.count(rows))));
    }
    assertThat(rewritten / (2.0 * start)).isLessThan(6);
    assertThat(worst).isLessThan(1.5);
  }

  @Test
  void wellSizedFilesThatOverlapAreRewrittenOnce() {
    Sample all = Samples.of(new Random(8), 20 * ROWS_PER_FILE, List.of(DISTINCT));
    for (int from = 0; from < all.size(); from += ROWS_PER_FILE) {
      write(all, IntStream.range(from, from + ROWS_PER_FILE).toArray());
    }
    assertThat(optimize(all, all.size())).isEqualTo(all.size());
    assertThat(optimize(all, all.size())).isZero();
  }

  private static double meanShare(Sample sample, List<int[]> files) {
    return IntStream.range(0, sample.columns())
        .mapToDouble(column -> Samples.share(sample, column, files))
        .average()
        .orElseThrow();
  }

  private long optimize(Sample all, int rows) {
    Set<Location> due =
        SIZES.mergeableInTiers(table.stream().map(SampledFile::file).toList()).stream()
            .map(DataFile::location)
            .collect(toSet());
    List<DataFile> chosen =
        OverlapSelector.select(all.select(IntStream.range(0, rows).toArray()), table, due, SIZES);
    int[] moved =
        table.stream()
            .filter(file -> chosen.contains(file.file()))
            .flatMapToInt(file -> Arrays.stream(file.rows()))
            .sorted()
            .toArray();
    table.removeIf(file -> chosen.contains(file.file()));
    if (moved.length > 0) {
      write(all, moved);
    }
    return moved.length;
  }

  private void write(Sample all, int[] rows) {
    for (int[] box : CellPlanner.files(all.select(rows), SIZES.count(rows.length))) {
      DataFile file =
          new DataFile(
              new Location("/f" + names++),
              box.length,
              box.length,
              Partition.NONE,
              Map.of(),
              DataFile.Pending.NONE);
      table.add(new SampledFile(file, Arrays.stream(box).map(i -> rows[i]).toArray()));
    }
  }
}
