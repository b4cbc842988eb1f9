/** Flink as an outside reader and writer. */
@NullMarked
package dev.tarn.flinkpeer;

import org.jspecify.annotations.NullMarked;
