/** Pure planning, from metadata and samples. Not a stable API. */
@NullMarked
package dev.tarn.plan;

import org.jspecify.annotations.NullMarked;
