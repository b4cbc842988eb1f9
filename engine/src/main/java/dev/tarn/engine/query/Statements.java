package dev.tarn.engine.query;

import dev.tarn.schema.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Cuts a workload's text into statements and bare filters. A semicolon ends one, and so does the
 * end of a line where the next cannot continue it.
 */
final class Statements {
  /** A quote that its line does not close takes the rest of that line, and spoils no other. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?m)(?<blank>^[\\h\\uFEFF]*+(?:#|//).*+|[\\s\\h\\uFEFF\\x1A]|--.*+|/\\*(?s:.*?)(?:\\*/|\\z))"
              + "|[eE]'(?:[^'\\\\\\n]++|\\\\.|'')*+'|'[^'\\n]*+'|\"[^\"\\n]*+\"|`[^`\\n]*+`|['\"`][^;\\n]*+"
              + "|[\\p{L}\\p{M}\\p{N}_$]++|(?s:.)");

  private static final Set<String> COMMANDS =
      words(
          "select with insert update delete merge create drop alter explain use set show describe"
              + " begin commit rollback analyze vacuum optimize call copy grant truncate pragma");

  /** Words that join what is before them to what follows. */
  private static final Set<String> JOINERS =
      words(
          "and or between in like ilike glob similar is escape collate as on using join inner left"
              + " right full outer cross natural semi anti asof lateral from where group order by"
              + " having qualify window limit offset fetch union intersect except when then else"
              + " over filter into values tablesample returning");

  private static final Set<String> OPENERS =
      words("select with not all any distinct exists case interval explain analyze recursive set");

  private static final Set<String> CLOSERS =
      words("end asc desc nulls null day days month months year years hour hours minute second at");

  private static final Pattern DAY_PRECISION =
      Pattern.compile(
          "(?i)(\\binterval\\s++'[^']*+'\\s++(?:year|month|day|hour|minute))\\s*+\\(\\d++\\)");

  /**
   * One statement or filter, without comments.
   *
   * @param line where it starts, from 1
   * @param query the SELECT that reads as it does; empty if it is another kind of statement
   */
  record Statement(int line, String text, boolean bare, Optional<String> query) {}

  private static final class Token {
    final String text;
    final String word;
    final int line;
    final boolean spaced;
    int depth;

    Token(String text, int line, boolean spaced) {
      this.text = text;
      this.word = Names.fold(text);
      this.line = line;
      this.spaced = spaced;
    }

    boolean isName() {
      return Character.isLetterOrDigit(text.codePointAt(0)) || "_'\"`".indexOf(text.charAt(0)) >= 0;
    }
  }

  private Statements() {}

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }

  static void split(String text, Consumer<Statement> statements) {
    Matcher match = TOKEN.matcher(text.replace("\r\n", "\n").replace('\r', '\n'));
    List<Token> tokens = new ArrayList<>();
    int line = 1;
    boolean spaced = false;
    while (match.find()) {
      String found = match.group();
      if (match.start("blank") >= 0) {
        line += (int) found.chars().filter(c -> c == '\n').count();
      } else if (found.equals(";")) {
        splitAtLines(tokens, statements);
        tokens = new ArrayList<>();
      } else {
        tokens.add(new Token(found, line, spaced));
      }
      spaced = match.start("blank") >= 0;
    }
    splitAtLines(tokens, statements);
  }

  private static void splitAtLines(List<Token> tokens, Consumer<Statement> statements) {
    markDepths(tokens);
    int start = 0;
    Set<String> clauses = new HashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token next = i + 1 < tokens.size() ? tokens.get(i + 1) : null;
      boolean first = i == 0 || tokens.get(i - 1).line < token.line;
      // SQL Server's tools put GO between statements.
      boolean go = first && token.word.equals("go") && (next == null || next.line > token.line);
      if (go || (i > start && first && token.depth == 0 && startsAnew(tokens, start, i, clauses))) {
        emit(tokens.subList(start, i), statements);
        start = go ? i + 1 : i;
        clauses.clear();
      }
      if (token.depth == 0 && token.word.equals("select")) {
        clauses.clear();
      }
      if (token.depth == 0) {
        clauses.add(token.word);
      }
    }
    emit(tokens.subList(start, tokens.size()), statements);
  }

  /** A parenthesis that is never closed is ignored, so that it spoils only its own statement. */
  private static void markDepths(List<Token> tokens) {
    int[] change = new int[tokens.size() + 1];
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < tokens.size(); i++) {
      String text = tokens.get(i).text;
      if (text.equals("(") || text.equals("[")) {
        open.push(i);
      } else if ((text.equals(")") || text.equals("]")) && !open.isEmpty()) {
        change[open.pop() + 1]++;
        change[i + 1]--;
      }
    }
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      depth += change[i];
      tokens.get(i).depth = depth;
    }
  }

  /**
   * Whether a token at the start of a line begins a statement.
   *
   * @param clauses the words outside parentheses since the present statement's last SELECT
   */
  private static boolean startsAnew(List<Token> tokens, int start, int at, Set<String> clauses) {
    Token before = tokens.get(at - 1);
    Token token = tokens.get(at);
    String after = at + 1 < tokens.size() ? tokens.get(at + 1).word : "";
    String kind = kind(tokens.subList(start, at));
    boolean unfinished =
        JOINERS.contains(before.word)
            || OPENERS.contains(before.word)
            || !(before.isName() || ")]?".contains(before.text));
    if (isCommand(token.word, after)) {
      boolean awaited =
          switch (kind) {
            case "with", "insert" -> Collections.disjoint(clauses, Set.of("from", "values", "set"));
            case "update" -> !clauses.contains("set");
            case "alter", "merge" -> !token.word.equals("select");
            default -> false;
          };
      // An unfinished filter is a mistake of its own, and no start of this statement.
      return kind.isEmpty()
          || !(awaited
              || (unfinished && !before.word.equals("all"))
              || isAfterUnionAll(tokens, at));
    } else if (unfinished) {
      return false;
    } else if (token.word.equals("from") || token.word.equals("where")) {
      return kind.isEmpty() || clauses.contains(token.word);
    }
    boolean compares = after.length() == 1 && "=<>!".contains(after);
    boolean continues;
    if (JOINERS.contains(token.word)) {
      continues = !after.equals("(") || !Set.of("left", "right").contains(token.word);
    } else if (CLOSERS.contains(token.word)) {
      // Many of these words also name columns and functions.
      boolean tested =
          Set.of("(", "in", "between").contains(after) && tokens.get(at + 1).line == token.line;
      continues = !compares && !tested;
    } else {
      continues =
          token.word.equals("not")
              ? JOINERS.contains(after)
              : "=<>!+-*/%|&^~,.:)[]".contains(token.text);
    }
    return !continues
        && (kind.isEmpty() || clauses.contains("where") || (compares && !kind.equals("update")));
  }

  private static boolean isAfterUnionAll(List<Token> tokens, int at) {
    return at > 1 && tokens.get(at - 1).word.equals("all") && !tokens.get(at - 2).word.equals("by");
  }

  /** A column may be called {@code copy} or {@code set}. */
  private static boolean isCommand(String word, String after) {
    return COMMANDS.contains(word)
        && !Set.of("=", "<", ">", "!", ".", "in", "is", "like", "between").contains(after);
  }

  /** The word that says what a statement does; empty for a bare filter. */
  private static String kind(List<Token> tokens) {
    int first = 0;
    while (first < tokens.size() - 1 && tokens.get(first).text.equals("(")) {
      first++;
    }
    String word = tokens.get(first).word;
    String after = first + 1 < tokens.size() ? tokens.get(first + 1).word : "";
    return isCommand(word, after) || word.equals("from") ? word : "";
  }

  private static void emit(List<Token> tokens, Consumer<Statement> statements) {
    if (!tokens.isEmpty()) {
      statements.accept(
          new Statement(
              tokens.get(0).line,
              spell(tokens),
              kind(tokens).isEmpty(),
              query(tokens)
                  .map(sql -> DAY_PRECISION.matcher(Backticks.toSql(sql)).replaceAll("$1"))));
    }
  }

  private static Optional<String> query(List<Token> tokens) {
    int end = tokens.size();
    int where = find(tokens, Set.of("where"));
    return switch (kind(tokens)) {
      case "" ->
          Optional.of("SELECT 1 FROM t WHERE " + spell(tokens.subList(where == 0 ? 1 : 0, end)));
      case "select", "with", "from" -> Optional.of(spell(tokens));
      case "explain", "create", "insert" -> {
        int body = Math.min(find(tokens, Set.of("select", "with")), find(tokens, Set.of("as")) + 1);
        yield body >= end ? Optional.empty() : Optional.of(spell(tokens.subList(body, end)));
      }
      case "delete" -> Optional.of("SELECT 1 " + spell(tokens.subList(1, end)));
      case "update" ->
          Optional.of(
              "SELECT 1 FROM "
                  + spell(tokens.subList(1, find(tokens, Set.of("set"))))
                  + " "
                  + spell(tokens.subList(where, end)));
      default -> Optional.empty();
    };
  }

  /** The position of the first of some words outside parentheses, or else the end. */
  private static int find(List<Token> tokens, Set<String> words) {
    return IntStream.range(0, tokens.size())
        .filter(i -> tokens.get(i).depth == 0 && words.contains(tokens.get(i).word))
        .findFirst()
        .orElse(tokens.size());
  }

  private static String spell(List<Token> tokens) {
    StringBuilder text = new StringBuilder();
    tokens.forEach(
        token -> text.append(token.spaced && !text.isEmpty() ? " " : "").append(token.text));
    return text.toString();
  }
}
