package dev.tarn.hudi;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** Reads decimals that a Parquet file stores as unscaled integers, as Spark's row writer does. */
final class IntegerDecimals {
  private IntegerDecimals() {}

  /** The wanted type, with an integer wherever the file has one for a decimal. */
  static Schema asStored(Schema wanted, Schema inFile) {
    Schema stored = nonNull(inFile);
    if (wanted.isUnion()) {
      return Schema.createUnion(
          wanted.getTypes().stream().map(branch -> asStored(branch, stored)).toList());
    } else if (wanted.getLogicalType() instanceof LogicalTypes.Decimal) {
      return stored.getType() == Schema.Type.INT || stored.getType() == Schema.Type.LONG
          ? Schema.create(stored.getType())
          : wanted;
    } else if (wanted.getType() != stored.getType()) {
      return wanted;
    }
    return switch (wanted.getType()) {
      case ARRAY -> Schema.createArray(asStored(wanted.getElementType(), stored.getElementType()));
      case MAP -> Schema.createMap(asStored(wanted.getValueType(), stored.getValueType()));
      case RECORD -> asStoredRecord(wanted, stored);
      default -> wanted;
    };
  }

  private static Schema asStoredRecord(Schema wanted, Schema stored) {
    List<Schema.Field> fields = new ArrayList<>();
    for (Schema.Field field : wanted.getFields()) {
      Schema.Field found = stored.getField(field.name());
      fields.add(
          new Schema.Field(
              field, found == null ? field.schema() : asStored(field.schema(), found.schema())));
    }
    return fields.equals(wanted.getFields())
        ? wanted
        : Schema.createRecord(
            wanted.getName(), wanted.getDoc(), wanted.getNamespace(), false, fields);
  }

  /** A value that was read by {@link #asStored}, in the wanted type. */
  static Object restore(Object value, Schema wanted) {
    Schema type = nonNull(wanted);
    if (value instanceof Number unscaled
        && type.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      BigDecimal number = BigDecimal.valueOf(unscaled.longValue(), decimal.getScale());
      Conversions.DecimalConversion conversion = new Conversions.DecimalConversion();
      return type.getType() == Schema.Type.FIXED
          ? conversion.toFixed(number, type, decimal)
          : conversion.toBytes(number, type, decimal);
    } else if (value instanceof IndexedRecord record) {
      GenericData.Record restored = new GenericData.Record(type);
      type.getFields()
          .forEach(
              field ->
                  restored.put(field.pos(), nullable(record.get(field.pos()), field.schema())));
      return restored;
    } else if (value instanceof Collection<?> list) {
      return list.stream().map(element -> nullable(element, type.getElementType())).toList();
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> restored = new LinkedHashMap<>();
      map.forEach((key, element) -> restored.put(key, nullable(element, type.getValueType())));
      return restored;
    }
    return value;
  }

  private static @Nullable Object nullable(@Nullable Object value, Schema wanted) {
    return value == null ? null : restore(value, wanted);
  }

  private static Schema nonNull(Schema type) {
    return type.isUnion()
        ? type.getTypes().stream()
            .filter(branch -> branch.getType() != Schema.Type.NULL)
            .findFirst()
            .orElse(type)
        : type;
  }
}
