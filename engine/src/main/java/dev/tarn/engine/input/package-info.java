/** Reads users' files, and checks every value against the table that it is going to. */
@NullMarked
package dev.tarn.engine.input;

import org.jspecify.annotations.NullMarked;
