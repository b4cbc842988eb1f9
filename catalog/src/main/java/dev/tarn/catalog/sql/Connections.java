package dev.tarn.catalog.sql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.sql.SQLException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.TemplateEngine;

/** The pool, and the one place where transactions begin, end and fail. */
final class Connections implements AutoCloseable {
  private static final int POOL_SIZE = 10;
  private static final int ATTEMPTS = 8;

  private final Address address;
  private final Dialect dialect;
  private final HikariDataSource pool;
  private final Jdbi jdbi;

  /**
   * SQLite's writers wait by sleeping and polling. Queueing those of one process is faster and
   * fair; it is the database's lock that keeps them apart.
   */
  private final ReentrantLock queue = new ReentrantLock(true);

  Connections(Address address) {
    this.address = address;
    this.dialect = address.dialect();
    this.pool = connect();
    this.jdbi = Jdbi.create(pool).setTemplateEngine(TemplateEngine.NOP);
  }

  private HikariDataSource connect() {
    HikariConfig config = new HikariConfig();
    config.setPoolName("tarn-catalog");
    config.setDriverClassName(dialect.driver());
    config.setJdbcUrl(address.url());
    config.setDataSourceProperties(address.settings());
    dialect.greeting().ifPresent(config::setConnectionInitSql);
    config.setMinimumIdle(1);
    config.setMaximumPoolSize(POOL_SIZE);
    if (dialect == Dialect.SQLITE) {
      SqliteLibrary.load();
    } else {
      config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
    }
    for (int attempt = 1; ; attempt++) {
      try {
        return new HikariDataSource(config);
      } catch (HikariPool.PoolInitializationException e) {
        // SQLite does not wait for its lock when two processes put a new file into WAL mode.
        if (attempt == ATTEMPTS || Sql.cause(e).filter(dialect::isBusy).isEmpty()) {
          throw unavailable(e);
        }
      }
    }
  }

  /** Each statement sees what had committed when it began. */
  <T> T read(Function<Sql, T> work) {
    try (Handle handle = jdbi.open()) {
      return work.apply(new Sql(handle, dialect));
    } catch (JdbiException e) {
      throw unavailable(e);
    }
  }

  /** One transaction, which is run again if the database undoes it to break a deadlock. */
  <T> T write(Function<Sql, T> work) {
    for (int attempt = 1; ; attempt++) {
      try {
        return dialect == Dialect.SQLITE ? queued(work) : transact(work);
      } catch (JdbiException e) {
        if (Sql.cause(e).filter(dialect::isDeadlock).isEmpty()) {
          throw unavailable(e);
        } else if (attempt == ATTEMPTS) {
          throw new TarnException(
              ErrorCode.CONFLICT,
              "other writers kept getting in the way in the catalog. Nothing was changed; try again.",
              e);
        }
      }
    }
  }

  private <T> T queued(Function<Sql, T> work) {
    queue.lock();
    try {
      return transact(work);
    } finally {
      queue.unlock();
    }
  }

  private <T> T transact(Function<Sql, T> work) {
    Handle handle = jdbi.open();
    boolean committed = false;
    try {
      begin(handle);
      T result = work.apply(new Sql(handle, dialect));
      commit(handle);
      committed = true;
      return result;
    } finally {
      release(handle, committed);
    }
  }

  private void begin(Handle handle) {
    if (dialect == Dialect.SQLITE) {
      // The driver's own transactions take the write lock again after each commit.
      handle.execute("BEGIN IMMEDIATE");
    } else {
      handle.begin();
    }
  }

  private void commit(Handle handle) {
    try {
      if (dialect == Dialect.SQLITE) {
        handle.execute("COMMIT");
      } else {
        handle.commit();
      }
    } catch (JdbiException e) {
      if (Sql.cause(e).filter(dialect::isDeadlock).isPresent()) {
        throw e;
      }
      throw new TarnException(
          ErrorCode.COMMIT_UNKNOWN,
          "the catalog's database failed during a commit, which may or may not have landed: "
              + reason(e)
              + ". Look with 'tarn catalog changes' before you try again.",
          e);
    }
  }

  /** A failure here changes nothing about how the transaction ended, and must not hide that. */
  private void release(Handle handle, boolean committed) {
    try (handle) {
      if (!committed && dialect == Dialect.SQLITE) {
        handle.execute("ROLLBACK");
      } else if (!committed) {
        handle.rollback();
      }
    } catch (JdbiException e) {
      pool.getHikariPoolMXBean().softEvictConnections();
    }
  }

  private TarnException unavailable(RuntimeException e) {
    return new TarnException(
        ErrorCode.CATALOG_UNAVAILABLE,
        "cannot use the catalog at "
            + address.url()
            + ": "
            + reason(e)
            + ". Nothing was changed; check the database and the URL, then try again.",
        e);
  }

  private static String reason(RuntimeException e) {
    return Sql.cause(e)
        .map(SQLException::getMessage)
        .flatMap(text -> text.lines().findFirst())
        .orElse("no answer")
        .replaceFirst("\\.$", "");
  }

  @Override
  public void close() {
    pool.close();
  }
}
