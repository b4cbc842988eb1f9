package dev.tarn.catalog.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** Brings a database to the newest schema, by numbered scripts that each run once. */
final class Migrations {
  private static final int NEWEST = 1;

  /** "tarn" in ASCII. */
  private static final long ADVISORY_LOCK = 0x7461726eL;

  private Migrations() {}

  static void apply(Connections connections) {
    if (connections.read(Migrations::version) < NEWEST) {
      connections.write(Migrations::migrateAlone);
    }
  }

  private static int migrateAlone(Sql sql) {
    if (sql.dialect() == Dialect.POSTGRESQL) {
      sql.number("SELECT 1 FROM pg_advisory_xact_lock(?)", ADVISORY_LOCK);
    }
    if (sql.dialect() != Dialect.MARIADB) {
      return migrate(sql);
    }
    if (sql.number("SELECT GET_LOCK('tarn_migration', 60)") != 1) {
      throw new TarnException(
          ErrorCode.CATALOG_UNAVAILABLE,
          "another process is still upgrading the catalog's database. Try again.");
    }
    try {
      return migrate(sql);
    } finally {
      // The lock is the session's, and the next holder must see all that was done under it.
      sql.update("COMMIT");
      sql.number("SELECT RELEASE_LOCK('tarn_migration')");
    }
  }

  private static int migrate(Sql sql) {
    sql.update(
        "CREATE TABLE IF NOT EXISTS tarn_migration (version INTEGER PRIMARY KEY, applied_at BIGINT NOT NULL)");
    for (int next = version(sql) + 1; next <= NEWEST; next++) {
      for (String statement : script(sql.dialect(), next).split(";\\s*\\n")) {
        sql.update(statement);
      }
      sql.update("INSERT INTO tarn_migration VALUES (?, ?)", next, System.currentTimeMillis());
    }
    return NEWEST;
  }

  private static int version(Sql sql) {
    String exists =
        switch (sql.dialect()) {
          case SQLITE -> "SELECT COUNT(*) FROM sqlite_master WHERE name = 'tarn_migration'";
          case POSTGRESQL ->
              "SELECT COUNT(*) FROM pg_tables WHERE tablename = 'tarn_migration' AND schemaname = current_schema()";
          case MARIADB ->
              "SELECT COUNT(*) FROM information_schema.tables WHERE table_name = 'tarn_migration' AND table_schema = DATABASE()";
        };
    long version =
        sql.number(exists) == 0 ? 0 : sql.number("SELECT MAX(version) FROM tarn_migration");
    if (version > NEWEST) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "the catalog's database has schema version "
              + version
              + ", and this Tarn knows only "
              + NEWEST
              + ". Use a newer Tarn.");
    }
    return (int) version;
  }

  private static String script(Dialect dialect, int version) {
    try (InputStream in =
        Objects.requireNonNull(
            Migrations.class.getResourceAsStream(dialect.id() + "-" + version + ".sql"))) {
      return new String(in.readAllBytes(), UTF_8).replaceAll("(?m)^--.*\\R", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
