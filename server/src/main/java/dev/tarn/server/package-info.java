/** Starts and stops the catalog's server. */
@NullMarked
package dev.tarn.server;

import org.jspecify.annotations.NullMarked;
