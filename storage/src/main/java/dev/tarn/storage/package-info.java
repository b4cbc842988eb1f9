/** The one storage layer, for Tarn and for the format libraries. Not a stable API. */
@NullMarked
package dev.tarn.storage;

import org.jspecify.annotations.NullMarked;
