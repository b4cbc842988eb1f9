package dev.tarn.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Divides work or bytes evenly, keeping their order. */
public final class Shares {
  private Shares() {}

  /** At most so many runs of about equal weight. An item goes to the share that has its middle. */
  public static <T> List<List<T>> of(List<T> items, ToLongFunction<T> weight, int count) {
    double total = 1 + items.stream().mapToLong(weight).sum();
    Map<Integer, List<T>> shares = new TreeMap<>();
    long before = 0;
    for (T item : items) {
      long own = weight.applyAsLong(item);
      int share = (int) ((before + own / 2.0) / total * count);
      shares.computeIfAbsent(share, unseen -> new ArrayList<>()).add(item);
      before += own;
    }
    return List.copyOf(shares.values());
  }
}
