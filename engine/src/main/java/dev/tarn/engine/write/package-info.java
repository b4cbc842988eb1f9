/** Plans and runs the tasks that write a table's data files. Not a stable API. */
@NullMarked
package dev.tarn.engine.write;

import org.jspecify.annotations.NullMarked;
