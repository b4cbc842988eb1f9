/** Names for tables, in four levels, that concurrent writers change without losing an update. */
@NullMarked
package dev.tarn.catalog;

import org.jspecify.annotations.NullMarked;
