package dev.tarn.flink.run;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts a script at the semicolons that end its statements. A statement set stays in one piece. */
final class Statements {
  private static final Pattern OPENS_SET = Pattern.compile("(?i)\\bSTATEMENT SET BEGIN\\b");

  /**
   * One statement, without its semicolon.
   *
   * @param line where it starts, from 1
   * @param literals its quoted texts, in order
   */
  record Statement(String sql, int line, List<String> literals) {}

  private final String script;
  private int at;
  private int counted;
  private int line = 1;

  /** A statement, and its words outside quotes and comments with single spaces between them. */
  private record Piece(int from, int to, int line, String words, List<String> literals) {}

  private Statements(String script) {
    this.script = script;
  }

  static List<Statement> of(String script) {
    return new Statements(script).all();
  }

  private List<Statement> all() {
    List<Statement> statements = new ArrayList<>();
    for (Piece piece = next(); piece != null; piece = next()) {
      if (piece.words().equalsIgnoreCase("BEGIN STATEMENT SET")) {
        Piece end = endOfSet(piece);
        String breaks = "\n".repeat(breaks(piece.from(), piece.to()));
        // The rest of the header's line, after its semicolon, is kept.
        String body = script.substring(piece.to() + 1, end.to());
        statements.add(
            new Statement(
                "EXECUTE STATEMENT SET BEGIN " + breaks + body, piece.line(), end.literals()));
      } else {
        Piece end = OPENS_SET.matcher(piece.words()).find() ? endOfSet(piece) : piece;
        statements.add(
            new Statement(script.substring(piece.from(), end.to()), piece.line(), end.literals()));
      }
    }
    return statements;
  }

  /** The END of a set, with the literals of the whole set. */
  private Piece endOfSet(Piece start) {
    List<String> literals = new ArrayList<>(start.literals());
    for (Piece piece = next(); piece != null; piece = next()) {
      literals.addAll(piece.literals());
      if (piece.words().equalsIgnoreCase("END")) {
        return new Piece(piece.from(), piece.to(), piece.line(), piece.words(), literals);
      }
    }
    throw invalid(start.line(), "this statement set is never closed. End it with END;");
  }

  private @Nullable Piece next() {
    int from = -1;
    StringBuilder words = new StringBuilder();
    List<String> literals = new ArrayList<>();
    while (at < script.length()) {
      char c = script.charAt(at);
      if (c == ';' && from >= 0) {
        break;
      } else if (c == ';' || c == '\uFEFF' || Character.isWhitespace(c)) {
        at++;
        separate(words);
      } else if (skipComment()) {
        separate(words);
      } else {
        from = from < 0 ? at : from;
        words.append(c);
        if (c == '\'') {
          literals.add(quoted(c));
        } else if (c == '`' || c == '"') {
          quoted(c);
        } else {
          at++;
        }
      }
    }
    return from < 0
        ? null
        : new Piece(
            from,
            Math.min(at++, script.length()),
            lineOf(from),
            words.toString().strip(),
            literals);
  }

  private static void separate(StringBuilder words) {
    if (!words.isEmpty() && words.charAt(words.length() - 1) != ' ') {
      words.append(' ');
    }
  }

  private boolean skipComment() {
    if (script.startsWith("--", at) || script.startsWith("//", at)) {
      while (at < script.length() && script.charAt(at) != '\n' && script.charAt(at) != '\r') {
        at++;
      }
      return true;
    } else if (script.startsWith("/*", at)) {
      int end = script.indexOf("*/", at + 2);
      if (end < 0) {
        throw invalid(lineOf(at), "this comment is never closed. End it with */");
      }
      at = end + 2;
      return true;
    }
    return false;
  }

  /** Reads a quoted text or name, in which a doubled quote stands for one. */
  private String quoted(char quote) {
    int start = at;
    do {
      at = script.indexOf(quote, at + 1) + 1;
      if (at == 0) {
        throw invalid(lineOf(start), "the " + quote + " that opens here is never closed.");
      }
    } while (at < script.length() && script.charAt(at) == quote);
    return script.substring(start + 1, at - 1).replace("" + quote + quote, "" + quote);
  }

  /** Positions are asked for in ascending order. */
  private int lineOf(int position) {
    line += breaks(counted, position);
    counted = position;
    return line;
  }

  private int breaks(int from, int to) {
    return (int) script.substring(from, to).chars().filter(c -> c == '\n').count();
  }

  private static TarnException invalid(int line, String problem) {
    return new TarnException(ErrorCode.INVALID_QUERY, "line " + line + ": " + problem);
  }
}
