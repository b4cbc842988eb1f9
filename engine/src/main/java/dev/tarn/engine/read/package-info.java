/** Turns a table's files into SQL that gives its rows. Not a stable API. */
@NullMarked
package dev.tarn.engine.read;

import org.jspecify.annotations.NullMarked;
