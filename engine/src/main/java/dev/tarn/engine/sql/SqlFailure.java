package dev.tarn.engine.sql;

import java.sql.SQLException;

/** DuckDB rejected or broke off a statement. Callers that know the likely cause explain it. */
public final class SqlFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  SqlFailure(SQLException cause) {
    super(cause.getMessage(), cause);
  }

  /** DuckDB's message, without the statement that it quotes. */
  public String reason() {
    return String.valueOf(getMessage()).replaceFirst("(?s)\\s*\\nLINE \\d+:.*", "").strip();
  }
}
