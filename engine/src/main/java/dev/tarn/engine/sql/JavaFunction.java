package dev.tarn.engine.sql;

import dev.tarn.core.Location;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.Set;
import org.duckdb.DuckDBConnection;

/** A function that DuckDB calls in Java. It travels with the statements that use it. */
public interface JavaFunction extends Serializable {
  void register(String name, DuckDBConnection connection) throws SQLException;

  /** The function without what only rows of other files than these need. */
  default JavaFunction narrowedTo(Set<Location> files) {
    return this;
  }
}
