/** Spark as an outside reader and writer of tables, for the interop suite and the benchmark. */
@NullMarked
package dev.tarn.spark;

import org.jspecify.annotations.NullMarked;
