/**
 * Keeps Tarn's libraries apart from those of a Flink installation. The bundle holds this package
 * twice, outside its nested jars and inside them, so it may use nothing but the JDK and Flink.
 */
@NullMarked
package dev.tarn.flink.isolation;

import org.jspecify.annotations.NullMarked;
