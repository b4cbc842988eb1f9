/** The front door: start at {@link dev.tarn.Tarn}. */
@NullMarked
package dev.tarn;

import org.jspecify.annotations.NullMarked;
