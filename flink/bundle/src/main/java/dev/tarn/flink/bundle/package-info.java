/** What Flink sees of the bundle: factories that hand over to those in its nested jars. */
@NullMarked
package dev.tarn.flink.bundle;

import org.jspecify.annotations.NullMarked;
