package dev.tarn.format;

import dev.tarn.schema.Field;
import java.io.Serializable;

/**
 * The bigint columns in which a rewritten file keeps each row's identity. Where a file lacks them
 * or holds null, the values follow from its {@link FileFacts}. An updated row keeps only its id.
 */
public record Lineage(Field rowId, Field version) implements Serializable {}
