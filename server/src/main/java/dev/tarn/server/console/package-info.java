/** The web console, and the page of one table that shares its views. */
@NullMarked
package dev.tarn.server.console;

import org.jspecify.annotations.NullMarked;
