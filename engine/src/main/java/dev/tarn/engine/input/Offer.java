package dev.tarn.engine.input;

import dev.tarn.schema.Field;
import java.util.List;

/**
 * The columns that some files of the input have in common.
 *
 * @param source one of these files
 * @param typed columns that carry their own types, as Parquet's do
 * @param inferred columns of text, with the types that their values call for
 */
record Offer(String source, List<Field> typed, List<Field> inferred) {}
