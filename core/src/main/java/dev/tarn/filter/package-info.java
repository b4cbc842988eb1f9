/** Filters, and which files they can match. */
@NullMarked
package dev.tarn.filter;

import org.jspecify.annotations.NullMarked;
