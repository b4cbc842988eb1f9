/** The Flink connector's factory, options and types. */
@NullMarked
package dev.tarn.flink;

import org.jspecify.annotations.NullMarked;
