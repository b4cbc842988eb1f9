package dev.tarn.engine.input;

import java.util.List;
import java.util.stream.Stream;

/** A value of text input, as it is written. */
sealed interface Node {
  Node MISSING = new Missing();

  /** How much a value's syntax says about its type. */
  enum Kind {
    /** A CSV value or a folder name, which may spell anything. */
    CELL,
    /** A JSON string. */
    STRING,
    /** A JSON number or boolean. */
    LITERAL
  }

  record Missing() implements Node {}

  record Scalar(String text, Kind kind) implements Node {}

  record Items(List<Node> values) implements Node {}

  /** A row or a JSON object. */
  record Fields(List<String> names, List<Node> values) implements Node {
    Fields plus(Fields more) {
      return more.names.isEmpty()
          ? this
          : new Fields(
              Stream.concat(names.stream(), more.names.stream()).toList(),
              Stream.concat(values.stream(), more.values.stream()).toList());
    }
  }
}
