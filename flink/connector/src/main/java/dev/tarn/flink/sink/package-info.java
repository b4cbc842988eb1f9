/** Writes Flink's rows to a table, exactly once. */
@NullMarked
package dev.tarn.flink.sink;

import org.jspecify.annotations.NullMarked;
