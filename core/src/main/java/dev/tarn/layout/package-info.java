/** How a table's rows are arranged in files, and the one set of rules for it. */
@NullMarked
package dev.tarn.layout;

import org.jspecify.annotations.NullMarked;
