/** Where Flink jobs run, and SQL scripts that run there. */
@NullMarked
package dev.tarn.flink.run;

import org.jspecify.annotations.NullMarked;
