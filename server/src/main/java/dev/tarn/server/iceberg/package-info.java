/** Iceberg's REST catalog, on the same names and pointers as every other interface. */
@NullMarked
package dev.tarn.server.iceberg;

import org.jspecify.annotations.NullMarked;
