/** Times Tarn beside Spark as whole processes, and checks the rows that each leaves. */
@NullMarked
package dev.tarn.bench;

import org.jspecify.annotations.NullMarked;
