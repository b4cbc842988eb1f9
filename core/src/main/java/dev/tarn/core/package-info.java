/** Small values and errors that every module shares. */
@NullMarked
package dev.tarn.core;

import org.jspecify.annotations.NullMarked;
