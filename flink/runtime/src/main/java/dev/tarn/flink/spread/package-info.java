/** Loads and optimizes whose files are written by Flink's task managers. */
@NullMarked
package dev.tarn.flink.spread;

import org.jspecify.annotations.NullMarked;
