/** Runs users' SQL, filters and point-in-time joins over a table. Not a stable API. */
@NullMarked
package dev.tarn.engine.query;

import org.jspecify.annotations.NullMarked;
