/** The catalog on SQLite, PostgreSQL and MariaDB. */
@NullMarked
package dev.tarn.catalog.sql;

import org.jspecify.annotations.NullMarked;
