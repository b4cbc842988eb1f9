/** The bounded source, of a table's version or of plain files. */
@NullMarked
package dev.tarn.flink.source;

import org.jspecify.annotations.NullMarked;
