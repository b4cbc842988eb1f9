package dev.tarn.locks;

import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * A register for a store that has put-if-absent and nothing more, such as HDFS. Each change is a
 * file with the next number, and the highest counts. The highest is never deleted, so a slow writer
 * that takes a freed number changes nothing.
 */
public abstract class NumberedFiles implements Register {
  private static final int READ_ROUNDS = 100;

  /** The names in the register's folder; none if there is no folder. */
  protected abstract List<String> list() throws IOException;

  /** Empty if the file is gone. */
  protected abstract Optional<String> get(String name) throws IOException;

  /** Publishes a whole file, or does nothing if the name is taken. */
  protected abstract void putIfAbsent(String name, String text) throws IOException;

  protected abstract void delete(String name) throws IOException;

  private List<Long> numbers() throws IOException {
    return list().stream()
        .filter(name -> name.matches("[1-9]\\d{0,17}"))
        .map(Long::valueOf)
        .sorted()
        .collect(toList());
  }

  @Override
  public final Optional<Reading> read() throws IOException {
    for (int round = 0; round < READ_ROUNDS; round++) {
      List<Long> numbers = numbers();
      if (numbers.isEmpty()) {
        return Optional.empty();
      }
      long highest = numbers.get(numbers.size() - 1);
      Optional<String> text = get(Long.toString(highest));
      // Had the number been freed and taken again since the listing, a higher one would show.
      if (text.isPresent() && numbers().stream().allMatch(number -> number <= highest)) {
        for (long old : numbers.subList(0, numbers.size() - 1)) {
          delete(Long.toString(old));
        }
        return Optional.of(new Reading(text.get(), Long.toString(highest)));
      }
    }
    throw new IOException("the lock's newest file could not be read");
  }

  @Override
  public final void offer(Optional<String> tag, String text) throws IOException {
    putIfAbsent(Long.toString(tag.map(Long::parseLong).orElse(0L) + 1), text);
  }
}
