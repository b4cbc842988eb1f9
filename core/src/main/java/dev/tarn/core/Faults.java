package dev.tarn.core;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Collects all that is wrong with a request, so that it is reported at once. */
public final class Faults {
  private final Set<String> messages = new LinkedHashSet<>();

  public void add(String message) {
    messages.add(message);
  }

  public void addAll(List<String> more) {
    messages.addAll(more);
  }

  public List<String> messages() {
    return List.copyOf(messages);
  }

  public boolean isEmpty() {
    return messages.isEmpty();
  }

  /** Reads each text, keeping those that can be read and noting the faults of the others. */
  public <T> List<T> parse(List<String> texts, Function<String, T> parser) {
    List<T> parsed = new ArrayList<>();
    for (String text : texts) {
      try {
        parsed.add(parser.apply(text));
      } catch (TarnException e) {
        add(String.valueOf(e.getMessage()));
      }
    }
    return parsed;
  }

  public void throwIfAny(ErrorCode code) {
    if (messages.size() == 1) {
      throw new TarnException(code, messages.iterator().next());
    } else if (!messages.isEmpty()) {
      throw new TarnException(
          code, messages.size() + " faults:\n  - " + String.join("\n  - ", messages));
    }
  }
}
