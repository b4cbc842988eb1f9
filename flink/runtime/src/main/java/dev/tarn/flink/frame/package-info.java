/** DataFrames over Flink's Table API; start at {@link dev.tarn.flink.frame.DataFrames}. */
@NullMarked
package dev.tarn.flink.frame;

import org.jspecify.annotations.NullMarked;
