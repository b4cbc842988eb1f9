package dev.tarn.engine.sql;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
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

  /** The failure as one of Tarn's, where nothing more is known of its cause. */
  public TarnException explained(String doing) {
    boolean badValue =
        reason().startsWith("Conversion Error") || reason().startsWith("Out of Range");
    return new TarnException(
        badValue ? ErrorCode.INVALID_INPUT : ErrorCode.STORAGE_FAILED,
        "failed while " + doing + ": " + reason(),
        this);
  }
}
