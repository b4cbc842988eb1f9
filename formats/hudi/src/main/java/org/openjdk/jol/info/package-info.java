/** Stands in for the one call that Hudi makes to JOL. */
@NullMarked
package org.openjdk.jol.info;

import org.jspecify.annotations.NullMarked;
