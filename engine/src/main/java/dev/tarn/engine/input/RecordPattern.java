package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dk.brics.automaton.Automaton;
import dk.brics.automaton.BasicOperations;
import dk.brics.automaton.RegExp;
import dk.brics.automaton.State;
import dk.brics.automaton.Transition;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The records that a text file may hold, as a table of states over its bytes. Expressions are in
 * the syntax of {@link RegExp}, where {@code a&~b} is what matches a and not b.
 */
final class RecordPattern {
  /** Matches nothing. */
  static final String NEVER = "#";

  /** The state after a byte that no record can have there. No byte leads out of it. */
  static final int REFUSED = 0;

  static final int AFTER_RECORD = 1;

  /** The state before the first byte, and after a blank line. */
  static final int START = 2;

  /** Has no record. */
  static final RecordPattern NONE = of("", List.of(NEVER));

  private static final String LINE_END = "\r?\n";
  private static final int BYTES = 256;

  /** The next state, at 256 times the present one plus the byte. */
  private final char[] next;

  /** A reader's state, and how many records it has passed. */
  static final class Cursor {
    private int state = START;
    private long records;

    boolean isRefused() {
      return state == REFUSED;
    }

    boolean isBetweenRecords() {
      return state == AFTER_RECORD || state == START;
    }

    long records() {
      return records;
    }

    /** Goes on as another did, which started where this one is. */
    void follow(Cursor other) {
      state = other.state;
      records += other.records;
    }
  }

  private RecordPattern(char[] next) {
    this.next = next;
  }

  /**
   * Compiles a pattern. One with too many states refuses everything.
   *
   * @param blank matches the lines that are no records
   * @param parts match a record one after the other, without its line end
   */
  static RecordPattern of(String blank, List<String> parts) {
    Map<String, Automaton> compiled = new HashMap<>();
    Automaton blankLine = new RegExp(blank + LINE_END).toAutomaton();
    Automaton lines =
        BasicOperations.concatenate(
                Stream.concat(parts.stream(), Stream.of(LINE_END))
                    .map(part -> compiled.computeIfAbsent(part, RecordPattern::compile))
                    .toList())
            .union(blankLine);
    lines.determinize();
    Set<State> states = lines.getStates();
    if (states.size() + START >= Character.MAX_VALUE) {
      return new RecordPattern(new char[(START + 1) * BYTES]);
    }
    State first = lines.getInitialState();
    Map<State, Integer> numbers = new HashMap<>();
    states.forEach(
        state -> numbers.put(state, state.isAccept() ? AFTER_RECORD : START + 1 + numbers.size()));
    numbers.put(first.step('\n'), START);
    char[] next = new char[(START + 1 + states.size()) * BYTES];
    for (State state : states) {
      int row = requireNonNull(numbers.get(state)) * BYTES;
      for (Transition step : (state.isAccept() ? first : state).getTransitions()) {
        Arrays.fill(
            next,
            row + Math.min(BYTES, step.getMin()),
            row + Math.min(BYTES, step.getMax() + 1),
            (char) requireNonNull(numbers.get(step.getDest())).intValue());
      }
    }
    return new RecordPattern(next);
  }

  private static Automaton compile(String expression) {
    // Making it minimal would take longer than reading most files.
    return new RegExp(expression).toAutomaton(false);
  }

  /** The expression for exactly this text, in UTF-8. */
  static String literal(String text) {
    StringBuilder expression = new StringBuilder("(");
    for (byte b : text.getBytes(UTF_8)) {
      expression.append('\\').append((char) Byte.toUnsignedInt(b));
    }
    return expression.append(')').toString();
  }

  int step(int state, byte b) {
    return next[(state << Byte.SIZE) + (b & 0xFF)];
  }

  void advance(Cursor cursor, byte[] bytes, int length) {
    for (int i = 0; i < length; i++) {
      cursor.state = step(cursor.state, bytes[i]);
      cursor.records += cursor.state == AFTER_RECORD ? 1 : 0;
    }
  }

  /** Advances two cursors in little more than the time of one, as each step waits for its last. */
  void advance(Cursor one, byte[] oneBytes, Cursor other, byte[] otherBytes, int length) {
    char[] table = next;
    int a = one.state;
    int b = other.state;
    int oneRecords = 0;
    int otherRecords = 0;
    for (int i = 0; i < length; i++) {
      a = table[(a << Byte.SIZE) + (oneBytes[i] & 0xFF)];
      b = table[(b << Byte.SIZE) + (otherBytes[i] & 0xFF)];
      oneRecords += a == AFTER_RECORD ? 1 : 0;
      otherRecords += b == AFTER_RECORD ? 1 : 0;
    }
    one.state = a;
    one.records += oneRecords;
    other.state = b;
    other.records += otherRecords;
  }
}
