package dev.tarn.schema;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;

/** Column names made of what troubles a grammar. */
public final class RandomNames {
  private static final List<String> PIECES =
      List.of(
          "a", "B", "day", "as", "desc", " ", "`", ",", "(", ")", ":", "$", "é", "7", ".", "\n");

  private RandomNames() {}

  public static String next(Random random) {
    return random
        .ints(1 + random.nextInt(4), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(joining());
  }
}
