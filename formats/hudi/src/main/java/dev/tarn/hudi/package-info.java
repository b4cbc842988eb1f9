/** Hudi tables: their timeline, file slices and metadata table. */
@NullMarked
package dev.tarn.hudi;

import org.jspecify.annotations.NullMarked;
