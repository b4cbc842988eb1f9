/** The embedded DuckDB database and the SQL that is sent to it. Not a stable API. */
@NullMarked
package dev.tarn.engine.sql;

import org.jspecify.annotations.NullMarked;
