package dev.tarn.plan;

import dev.tarn.filter.Filter;
import dev.tarn.format.Partition;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.layout.TransformValues;
import dev.tarn.schema.Value;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Scores planned files against a workload, on places instead of values. It is many times faster
 * than {@link Pruner}, which has the last word on the few layouts that a search leaves.
 */
final class Screen {
  /** Gives the files that a filter opens. The result is the caller's to change. */
  private interface Test extends Function<PlannedFile[], BitSet> {}

  private final Simulation simulation;
  private final Workload workload;
  private final List<Test> tests;

  Screen(Simulation simulation, Workload workload) {
    this.simulation = simulation;
    this.workload = workload;
    this.tests = workload.reads().stream().map(read -> compile(read.filter())).toList();
  }

  double readShare(List<PlannedFile> planned) {
    PlannedFile[] files = planned.toArray(PlannedFile[]::new);
    double opened = 0;
    for (int i = 0; i < tests.size(); i++) {
      BitSet open = tests.get(i).apply(files);
      double rows = 0;
      for (int file = open.nextSetBit(0); file >= 0; file = open.nextSetBit(file + 1)) {
        rows += files[file].rows;
      }
      opened += rows * workload.reads().get(i).weight();
    }
    return opened / workload.totalWeight() / planned.stream().mapToDouble(file -> file.rows).sum();
  }

  private Test compile(Filter filter) {
    if (filter instanceof Filter.And and) {
      return join(true, and.parts(), BitSet::and);
    } else if (filter instanceof Filter.Or or) {
      return join(false, or.parts(), BitSet::or);
    }
    int column =
        filter
            .columns()
            .filter(path -> path.names().size() == 1)
            .mapToInt(path -> simulation.indexOf(path.names().get(0)))
            .findFirst()
            .orElse(-1);
    if (column < 0) {
      return files -> every(files, filter != Filter.Constant.NONE);
    } else if (filter instanceof Filter.Compare test) {
      return compare(column, test);
    }
    return filter instanceof Filter.IsNull
        ? where(file -> file.nulls[column])
        : range(column, 0, Integer.MAX_VALUE - 1);
  }

  private Test join(boolean start, List<Filter> parts, BiConsumer<BitSet, BitSet> merge) {
    List<Test> compiled = parts.stream().map(this::compile).toList();
    return files -> {
      BitSet open = every(files, start);
      compiled.forEach(part -> merge.accept(open, part.apply(files)));
      return open;
    };
  }

  private Test compare(int column, Filter.Compare test) {
    int place = simulation.columns().get(column).place(test.value());
    // An odd place holds values on both sides of the constant.
    int step = place % 2 == 0 ? 1 : 0;
    return switch (test.comparison()) {
      case EQUAL -> inBucket(range(column, place, place), test);
      case NOT_EQUAL -> where(file -> file.low[column] < place || file.high[column] > place);
      case BELOW -> range(column, 0, place - step);
      case AT_MOST -> range(column, 0, place);
      case ABOVE -> range(column, place + step, Integer.MAX_VALUE - 1);
      case AT_LEAST -> range(column, place, Integer.MAX_VALUE - 1);
    };
  }

  /** Bounds say nothing of a bucket, unlike the other transforms. */
  private static Test inBucket(Test bounds, Filter.Compare test) {
    return files -> {
      BitSet open = bounds.apply(files);
      List<Partition.Entry> entries = files[0].partition.entries();
      for (int i = 0; i < entries.size(); i++) {
        PartitionField field = entries.get(i).field();
        if (field.transform() instanceof Transform.Bucket bucket
            && test.column().names().get(0).equals(field.column())) {
          Value wanted = new Value.Int(TransformValues.bucket(test.value(), bucket.count()));
          int entry = i;
          open.and(
              where(file -> wanted.equals(file.partition.entries().get(entry).value()))
                  .apply(files));
        }
      }
      return open;
    };
  }

  private static Test range(int column, int from, int to) {
    return where(file -> file.low[column] <= to && file.high[column] >= from);
  }

  private static Test where(Predicate<PlannedFile> opens) {
    return files -> {
      long[] words = new long[(files.length + Long.SIZE - 1) / Long.SIZE];
      for (int i = 0; i < files.length; i++) {
        words[i / Long.SIZE] |= opens.test(files[i]) ? 1L << i : 0;
      }
      return BitSet.valueOf(words);
    };
  }

  private static BitSet every(PlannedFile[] files, boolean open) {
    BitSet set = new BitSet(files.length);
    set.set(0, files.length, open);
    return set;
  }
}
