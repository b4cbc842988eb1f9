/** Reads what tables say about themselves. Start at {@link dev.tarn.metadata.MetadataClient}. */
@NullMarked
package dev.tarn.metadata;

import org.jspecify.annotations.NullMarked;
