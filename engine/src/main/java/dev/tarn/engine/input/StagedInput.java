package dev.tarn.engine.input;

import dev.tarn.engine.sql.Scan;
import dev.tarn.schema.Schema;
import java.util.List;

/**
 * Input that is known to fit a schema.
 *
 * @param scans in input order; each gives exactly the schema's columns, in its order and types
 */
public record StagedInput(Schema schema, List<Scan> scans) {
  public long rows() {
    return scans.stream().mapToLong(Scan::rows).sum();
  }
}
