/** Times Tarn's Iceberg REST catalog beside Iceberg's reference server. */
@NullMarked
package dev.tarn.bench.catalog;

import org.jspecify.annotations.NullMarked;
