/** Validates the design of a pipeline, and gives its Flink SQL only when it is safe. */
@NullMarked
package dev.tarn.architect;

import org.jspecify.annotations.NullMarked;
