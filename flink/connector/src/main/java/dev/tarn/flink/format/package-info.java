/** A format for messages and lines that stops at a value which does not fit its column. */
@NullMarked
package dev.tarn.flink.format;

import org.jspecify.annotations.NullMarked;
