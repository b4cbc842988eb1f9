package dev.tarn.engine.input;

import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Input that is known to fit a schema.
 *
 * @param scans in input order; each gives exactly the schema's columns, in its order and types
 * @param converted whether the scans give their files' columns unchanged, and Tarn wrote those
 */
public record StagedInput(Schema schema, List<Scan> scans, boolean converted) {
  /** Adds the target's columns that this lacks, with their defaults. */
  StagedInput withDefaults(Target target) {
    List<Field> fields = new ArrayList<>(schema.fields());
    List<List<Scan.Column>> columns =
        scans.stream().<List<Scan.Column>>map(scan -> new ArrayList<>(scan.columns())).toList();
    List<Field> wanted = target.schema().map(Schema::fields).orElse(List.of());
    for (int i = 0; i < wanted.size(); i++) {
      Field field = wanted.get(i);
      Value value = target.defaults().get(ColumnPath.of(field.name()));
      if (value != null && schema.find(field.name()).isEmpty()) {
        fields.add(i, field);
        for (List<Scan.Column> own : columns) {
          own.add(i, new Scan.Column(field.name(), Sql.literal(value, field.type())));
        }
      }
    }
    return new StagedInput(
        new Schema(fields),
        IntStream.range(0, scans.size())
            .mapToObj(i -> new Scan(scans.get(i).files(), scans.get(i).options(), columns.get(i)))
            .toList(),
        converted && fields.equals(schema.fields()));
  }

  public long rows() {
    return scans.stream().mapToLong(Scan::rows).sum();
  }
}
