package dev.tarn.layout;

import dev.tarn.core.Faults;
import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How finely each clustering column is cut: one of weight 4 gets ranges a quarter as wide as one of
 * weight 1. Weights are listed in the order of their columns, and an empty list means even ones.
 */
public final class ColumnWeights {
  public static final int MAX = 1_000;

  private static final Pattern TEXT = Pattern.compile("(?s)(.+): *(\\d{1,4}) *");

  private ColumnWeights() {}

  /** Reads texts such as {@code ts:4}. A column that is left out has the weight 1. */
  public static List<Integer> parse(List<String> texts, List<String> columns, Faults faults) {
    List<String> folded = columns.stream().map(Names::fold).toList();
    List<Integer> weights = new ArrayList<>(Collections.nCopies(columns.size(), 1));
    Set<Integer> seen = new HashSet<>();
    for (String text : texts) {
      Matcher match = TEXT.matcher(text);
      int weight = match.matches() ? Integer.parseInt(match.group(2)) : 0;
      if (weight < 1 || weight > MAX) {
        faults.add(
            "--column-weights cannot use '%s'. Write COLUMN:WEIGHT, with a whole number from 1 to %d."
                .formatted(text, MAX));
        continue;
      }
      String name = Names.unquote(match.group(1));
      int column = folded.indexOf(Names.fold(name));
      if (column < 0) {
        faults.add(
            "--column-weights names %s, which is not a clustering or z-order column. Weigh only those."
                .formatted(Names.quote(name)));
      } else if (!seen.add(column)) {
        faults.add("--column-weights names " + Names.quote(name) + " twice. Name it once.");
      } else {
        weights.set(column, weight);
      }
    }
    return normal(weights);
  }

  /** The texts that {@link #parse} reads. */
  public static List<String> spell(List<String> columns, List<Integer> weights) {
    return IntStream.range(0, weights.size())
        .mapToObj(i -> Names.quote(columns.get(i)) + ":" + weights.get(i))
        .toList();
  }

  static List<Integer> normal(List<Integer> weights) {
    return weights.stream().distinct().count() < 2 ? List.of() : List.copyOf(weights);
  }
}
