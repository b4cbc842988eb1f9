package dev.tarn.plan;

import dev.tarn.filter.Filter;
import dev.tarn.filter.Pruner;
import dev.tarn.format.DataFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The filters that a table is read with, and how often each. */
public record Workload(List<Read> reads) {
  /** Beyond so many tests of a filter on a file, each filter is tested on some of the files. */
  private static final long MAX_TESTS = 2_000_000;

  private static final int MIN_FILES_TESTED = 500;

  /** One filter and its weight. */
  public record Read(Filter filter, double weight) {}

  public Workload {
    reads = List.copyOf(reads);
  }

  /** The share of the rows in the files that a reader opens, on average. */
  public double readShare(Pruner pruner, List<DataFile> files) {
    int stride =
        (int)
            Math.max(
                1,
                Math.min(
                    files.size() / MIN_FILES_TESTED,
                    (long) files.size() * reads.size() / MAX_TESTS));
    double opened = 0;
    double all = 0;
    for (int i = 0; i < reads.size(); i++) {
      Read read = reads.get(i);
      for (int at = i % stride; at < files.size(); at += stride) {
        double weight = read.weight() * files.get(at).liveRows();
        all += weight;
        opened += pruner.mayMatch(read.filter(), files.get(at)) ? weight : 0;
      }
    }
    return all == 0 ? 0 : opened / all;
  }

  /** The share of the reads that filter on each top-level column, the most used first. */
  public Map<String, Double> usage() {
    double total = totalWeight();
    Map<String, Double> shares = new TreeMap<>();
    for (Read read : reads) {
      read.filter()
          .columns()
          .filter(column -> column.names().size() == 1)
          .distinct()
          .forEach(
              column -> shares.merge(column.names().get(0), read.weight() / total, Double::sum));
    }
    Map<String, Double> ordered = new LinkedHashMap<>();
    shares.entrySet().stream()
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .forEach(entry -> ordered.put(entry.getKey(), Math.min(1, entry.getValue())));
    return ordered;
  }

  /** At most so many reads, taken at even steps of weight, that stand for all of them. */
  Workload thinned(int limit) {
    if (reads.size() <= limit) {
      return this;
    }
    double step = totalWeight() / limit;
    List<Read> kept = new ArrayList<>();
    double before = 0;
    for (Read read : reads) {
      double steps = Math.floor((before + read.weight()) / step) - Math.floor(before / step);
      if (steps > 0) {
        kept.add(new Read(read.filter(), steps));
      }
      before += read.weight();
    }
    return new Workload(kept);
  }

  double totalWeight() {
    return reads.stream().mapToDouble(Read::weight).sum();
  }
}
