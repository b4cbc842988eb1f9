package dev.tarn.iceberg;

import dev.tarn.format.Lineage;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** What a table says of its columns beyond names and types. */
final class ColumnFacts {
  static final Lineage LINEAGE =
      new Lineage(
          bigint(MetadataColumns.ROW_ID), bigint(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER));

  private ColumnFacts() {}

  private static Field bigint(Types.NestedField field) {
    return new Field(field.name(), Primitive.BIGINT, true, field.name(), field.fieldId());
  }

  /** Paths lead through lists and maps by {@code element}, {@code key} and {@code value}. */
  static Map<ColumnPath, Value> defaults(
      org.apache.iceberg.Schema schema, Function<Types.NestedField, @Nullable Object> kind) {
    Map<ColumnPath, Value> found = new LinkedHashMap<>();
    collect(ColumnPath.of(), schema.columns(), kind, found);
    return found;
  }

  private static void collect(
      ColumnPath parent,
      List<Types.NestedField> fields,
      Function<Types.NestedField, @Nullable Object> kind,
      Map<ColumnPath, Value> found) {
    for (Types.NestedField field : fields) {
      ColumnPath path = parent.child(field.name());
      Value value = Values.read(kind.apply(field));
      if (value != null) {
        found.put(path, value);
      } else if (field.type().isNestedType()) {
        collect(path, field.type().asNestedType().fields(), kind, found);
      }
    }
  }

  static Map<Integer, List<String>> nameMapping(TableMetadata metadata) {
    Map<Integer, List<String>> names = new HashMap<>();
    String json = metadata.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (json != null) {
      collect(NameMappingParser.fromJson(json).asMappedFields(), names);
    }
    return names;
  }

  private static void collect(MappedFields fields, Map<Integer, List<String>> names) {
    for (MappedField field : fields.fields()) {
      if (field.id() != null) {
        names.put(field.id(), field.names().stream().sorted().toList());
      }
      if (field.nestedMapping() != null) {
        collect(field.nestedMapping(), names);
      }
    }
  }
}
