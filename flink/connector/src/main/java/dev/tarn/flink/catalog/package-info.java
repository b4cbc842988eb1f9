/** Tarn's catalog as one of Flink's. */
@NullMarked
package dev.tarn.flink.catalog;

import org.jspecify.annotations.NullMarked;
