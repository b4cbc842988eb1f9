package dev.tarn.architect;

import java.util.List;

/**
 * A part of a design file. Every scalar stays the text that was typed, so `no` and 1.20 survive.
 */
sealed interface Node {
  int line();

  /** A null, or nothing after the colon. */
  record Blank(int line) implements Node {}

  record Text(int line, String text) implements Node {}

  record Items(int line, List<Node> items) implements Node {}

  /** In the file's order, with any repeats. */
  record Members(int line, List<Member> members) implements Node {}

  record Member(int line, String name, Node value) {}
}
