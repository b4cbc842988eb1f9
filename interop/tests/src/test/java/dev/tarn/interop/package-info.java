/** Tarn and Spark take turns on one table, and both must agree with a plain copy of its rows. */
@NullMarked
package dev.tarn.interop;

import org.jspecify.annotations.NullMarked;
