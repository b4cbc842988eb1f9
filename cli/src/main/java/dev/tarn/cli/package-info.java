/** The tarn command: parses, calls the library and renders the result. */
@NullMarked
package dev.tarn.cli;

import org.jspecify.annotations.NullMarked;
