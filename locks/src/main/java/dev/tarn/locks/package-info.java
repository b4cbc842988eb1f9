/** Locks that Tarn shares with other engines, which load this jar by itself. */
@NullMarked
package dev.tarn.locks;

import org.jspecify.annotations.NullMarked;
