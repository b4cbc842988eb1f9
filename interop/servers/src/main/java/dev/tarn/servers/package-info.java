/** Real storage servers on loopback, for tests and benchmarks. */
@NullMarked
package dev.tarn.servers;

import org.jspecify.annotations.NullMarked;
