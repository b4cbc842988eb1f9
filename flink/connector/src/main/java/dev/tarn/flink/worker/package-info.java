/** What task managers run for a distributed load or optimize. Not a stable API. */
@NullMarked
package dev.tarn.flink.worker;

import org.jspecify.annotations.NullMarked;
