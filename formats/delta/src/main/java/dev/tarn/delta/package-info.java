/** Reads Delta logs and commits through Delta Kernel. */
@NullMarked
package dev.tarn.delta;

import org.jspecify.annotations.NullMarked;
