package dev.tarn.catalog.sql;

/** The lock that a read takes on its rows until the transaction ends. */
enum RowLock {
  NONE,
  SHARED,
  EXCLUSIVE
}
