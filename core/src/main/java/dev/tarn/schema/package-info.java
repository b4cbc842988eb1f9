/** Column types, schemas and single values. */
@NullMarked
package dev.tarn.schema;

import org.jspecify.annotations.NullMarked;
