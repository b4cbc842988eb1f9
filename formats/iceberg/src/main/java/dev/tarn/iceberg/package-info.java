/** Apache Iceberg file-system tables, read and committed through iceberg-core. */
@NullMarked
package dev.tarn.iceberg;

import org.jspecify.annotations.NullMarked;
