package dev.tarn.engine.input;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Groups neighbours, so that input order is kept. */
final class Runs {
  private Runs() {}

  /** Cuts a list wherever the key changes. */
  static <T> List<List<T>> of(List<T> items, Function<T, Object> key) {
    List<List<T>> runs = new ArrayList<>();
    int start = 0;
    for (int i = 1; i <= items.size(); i++) {
      if (i == items.size() || !key.apply(items.get(i)).equals(key.apply(items.get(start)))) {
        runs.add(items.subList(start, i));
        start = i;
      }
    }
    return runs;
  }
}
