/** The interface that a table format implements. Not a stable API. */
@NullMarked
package dev.tarn.format;

import org.jspecify.annotations.NullMarked;
