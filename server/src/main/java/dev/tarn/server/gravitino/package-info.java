/** Gravitino's REST API for metalakes, catalogs, schemas and tables. */
@NullMarked
package dev.tarn.server.gravitino;

import org.jspecify.annotations.NullMarked;
