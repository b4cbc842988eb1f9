/** A catalog on a server, and the JSON in which the two speak. */
@NullMarked
package dev.tarn.catalog.remote;

import org.jspecify.annotations.NullMarked;
