package dev.tarn.catalog.sql;

import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** All that differs between the databases, apart from their migrations. */
enum Dialect {
  /** A write transaction holds the one write lock from its start, so rows need none. */
  SQLITE("org.sqlite.JDBC", "", ""),
  POSTGRESQL("org.postgresql.Driver", " FOR SHARE", " FOR UPDATE"),
  MARIADB("org.mariadb.jdbc.Driver", " LOCK IN SHARE MODE", " FOR UPDATE");

  private static final int SQLITE_BUSY = 5;
  private static final int MARIADB_DUPLICATE = 1062;

  private final String driver;
  private final String shared;
  private final String exclusive;

  Dialect(String driver, String shared, String exclusive) {
    this.driver = driver;
    this.shared = shared;
    this.exclusive = exclusive;
  }

  /** The name in JDBC URLs and of the migrations. */
  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  String driver() {
    return driver;
  }

  /** What the driver is given, unless the URL says otherwise. */
  Map<String, String> settings() {
    return switch (this) {
      case SQLITE ->
          Map.of(
              "journal_mode",
              "WAL",
              "synchronous",
              "FULL",
              "foreign_keys",
              "true",
              "busy_timeout",
              "30000",
              "jdbc.get_generated_keys",
              "false");
      case POSTGRESQL ->
          Map.of(
              "ApplicationName", "tarn", "socketTimeout", "120", "logServerErrorDetail", "false");

      case MARIADB ->
          Map.of(
              "sessionVariables",
              "innodb_lock_wait_timeout=30",
              "socketTimeout",
              "120000",
              "useBulkStmts",
              "false",
              "allowLocalInfile",
              "false");
    };
  }

  /**
   * What each new connection runs. Every statement here is a lookup by key, and PostgreSQL would
   * keep the plan of a scan that it made while the tables were small.
   */
  Optional<String> greeting() {
    return this == POSTGRESQL
        ? Optional.of(
            "SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off;"
                + " SET jit = off;"
                + " SET lock_timeout = '30s'; SET idle_in_transaction_session_timeout = '60s'")
        : Optional.empty();
  }

  /** Follows a table's alias. MariaDB would otherwise read each page from the first name on. */
  String byNameIndex() {
    return this == MARIADB ? " FORCE INDEX (tarn_entry_name)" : "";
  }

  /** The end of a SELECT that takes the lock. */
  String clause(RowLock lock) {
    return switch (lock) {
      case NONE -> "";
      case SHARED -> shared;
      case EXCLUSIVE -> exclusive;
    };
  }

  boolean isDuplicate(SQLException e) {
    return switch (this) {
      case SQLITE -> String.valueOf(e.getMessage()).contains("SQLITE_CONSTRAINT_UNIQUE");
      case POSTGRESQL -> "23505".equals(e.getSQLState());
      case MARIADB -> e.getErrorCode() == MARIADB_DUPLICATE;
    };
  }

  /** Whether the database gave up at once, to break a deadlock, so that another try may pass. */
  boolean isDeadlock(SQLException e) {
    return this != SQLITE && ("40001".equals(e.getSQLState()) || "40P01".equals(e.getSQLState()));
  }

  boolean isBusy(SQLException e) {
    return this == SQLITE && e.getErrorCode() == SQLITE_BUSY;
  }
}
