package dev.tarn.flink.sink;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Names;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** Takes one field of Flink's rows apart into leaf columns, with Parquet's levels for nesting. */
abstract class Shredder {
  private final Spot spot;
  final List<ColumnBuffer> leaves = new ArrayList<>();

  /**
   * Where a field is in the schema.
   *
   * @param repetition how many lists and maps are around it
   * @param definition the level of a value that is present
   */
  record Spot(List<String> path, int repetition, int definition, FieldRepetitionType kind) {
    static final Spot ROOT = new Spot(List.of(), 0, 0, FieldRepetitionType.REQUIRED);

    Spot child(String name, FieldRepetitionType how) {
      return new Spot(
          Stream.concat(path.stream(), Stream.of(name)).toList(),
          repetition + (how == FieldRepetitionType.REPEATED ? 1 : 0),
          definition + (how == FieldRepetitionType.REQUIRED ? 0 : 1),
          how);
    }

    SchemaElement addTo(List<SchemaElement> schema) {
      SchemaElement element = new SchemaElement(path.get(path.size() - 1)).setRepetition_type(kind);
      schema.add(element);
      return element;
    }
  }

  private Shredder(Spot spot) {
    this.spot = spot;
  }

  /** Makes a shredder for each field of a row, and adds their elements to a file's schema. */
  static Shredder[] ofFields(RowType row, Spot parent, List<SchemaElement> schema) {
    List<Shredder> fields = new ArrayList<>();
    for (RowType.RowField field : row.getFields()) {
      fields.add(
          of(field.getType(), parent.child(field.getName(), FieldRepetitionType.OPTIONAL), schema));
    }
    return fields.toArray(Shredder[]::new);
  }

  private static Shredder of(LogicalType type, Spot spot, List<SchemaElement> schema) {
    return switch (type.getTypeRoot()) {
      case ROW -> new Struct((RowType) type, spot, schema);
      case ARRAY, MAP, MULTISET -> new Repeated(type, spot, schema);
      default -> new Scalar(type, spot, schema);
    };
  }

  final void add(RowData row, int position, int repetition) {
    if (!row.isNullAt(position)) {
      addPresent(row, position, repetition);
    } else if (spot.kind() == FieldRepetitionType.REQUIRED) {
      throw new TarnException(
          ErrorCode.INVALID_INPUT,
          "a map in the column "
              + Names.quote(spot.path().get(0))
              + " has a null key, which no table can store. Filter such entries out.");
    } else {
      addNothing(repetition, spot.definition() - 1);
    }
  }

  abstract void addPresent(RowData row, int position, int repetition);

  final void addNothing(int repetition, int definition) {
    for (ColumnBuffer leaf : leaves) {
      leaf.addLevels(repetition, definition);
    }
  }

  private static final class Struct extends Shredder {
    private final Shredder[] fields;

    Struct(RowType type, Spot spot, List<SchemaElement> schema) {
      super(spot);
      spot.addTo(schema).setNum_children(type.getFieldCount());
      fields = ofFields(type, spot, schema);
      Stream.of(fields).forEach(field -> leaves.addAll(field.leaves));
    }

    @Override
    void addPresent(RowData row, int position, int repetition) {
      RowData inner = row.getRow(position, fields.length);
      for (int i = 0; i < fields.length; i++) {
        fields[i].add(inner, i, repetition);
      }
    }
  }

  /** A list, whose entries have one part, or a map, whose entries have two. */
  private static final class Repeated extends Shredder {
    private final Spot entries;
    private final List<Shredder> parts = new ArrayList<>();
    private final List<ArrayData.ElementGetter> getters = new ArrayList<>();
    private final GenericRowData holder = new GenericRowData(1);

    Repeated(LogicalType type, Spot spot, List<SchemaElement> schema) {
      super(spot);
      boolean list = type.is(LogicalTypeRoot.ARRAY);
      List<LogicalType> inner = type.getChildren();
      spot.addTo(schema)
          .setNum_children(1)
          .setConverted_type(list ? ConvertedType.LIST : ConvertedType.MAP);
      entries = spot.child(list ? "list" : "key_value", FieldRepetitionType.REPEATED);
      entries.addTo(schema).setNum_children(list ? 1 : 2);
      if (list) {
        addPart(inner.get(0), entries.child("element", FieldRepetitionType.OPTIONAL), schema);
      } else {
        addPart(inner.get(0), entries.child("key", FieldRepetitionType.REQUIRED), schema);
        addPart(
            type.is(LogicalTypeRoot.MAP) ? inner.get(1) : new IntType(),
            entries.child("value", FieldRepetitionType.OPTIONAL),
            schema);
      }
    }

    private void addPart(LogicalType type, Spot spot, List<SchemaElement> schema) {
      Shredder part = Shredder.of(type, spot, schema);
      parts.add(part);
      leaves.addAll(part.leaves);
      getters.add(ArrayData.createElementGetter(type.copy(true)));
    }

    @Override
    void addPresent(RowData row, int position, int repetition) {
      if (parts.size() == 1) {
        addAll(0, row.getArray(position), repetition);
      } else {
        MapData map = row.getMap(position);
        addAll(0, map.keyArray(), repetition);
        addAll(1, map.valueArray(), repetition);
      }
    }

    private void addAll(int part, ArrayData items, int repetition) {
      Shredder shredder = parts.get(part);
      if (items.size() == 0) {
        shredder.addNothing(repetition, entries.definition() - 1);
      }
      for (int i = 0; i < items.size(); i++) {
        holder.setField(0, getters.get(part).getElementOrNull(items, i));
        shredder.add(holder, 0, i == 0 ? repetition : entries.repetition());
      }
    }
  }

  private static final class Scalar extends Shredder {
    private static final int INT_DIGITS = 9;
    private static final int LONG_DIGITS = 18;

    private final LogicalTypeRoot kind;
    private final int precision;
    private final int scale;
    private final int present;
    private final ColumnBuffer column;

    Scalar(LogicalType type, Spot spot, List<SchemaElement> schema) {
      super(spot);
      kind = type.getTypeRoot();
      boolean decimal = kind == LogicalTypeRoot.DECIMAL;
      precision =
          decimal || type.is(org.apache.flink.table.types.logical.LogicalTypeFamily.TIMESTAMP)
              ? LogicalTypeChecks.getPrecision(type)
              : 0;
      scale = decimal ? LogicalTypeChecks.getScale(type) : 0;
      present = spot.definition();
      column =
          new ColumnBuffer(
              spot.path(), describe(spot.addTo(schema)).getType(), spot.repetition() > 0);
      leaves.add(column);
    }

    private SchemaElement describe(SchemaElement element) {
      TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
      return switch (kind) {
        case BOOLEAN -> element.setType(Type.BOOLEAN);
        case TINYINT -> element.setType(Type.INT32).setConverted_type(ConvertedType.INT_8);
        case SMALLINT -> element.setType(Type.INT32).setConverted_type(ConvertedType.INT_16);
        case INTEGER -> element.setType(Type.INT32);
        case DATE -> element.setType(Type.INT32).setConverted_type(ConvertedType.DATE);
        case BIGINT -> element.setType(Type.INT64);
        case FLOAT -> element.setType(Type.FLOAT);
        case DOUBLE -> element.setType(Type.DOUBLE);
        case CHAR, VARCHAR ->
            element.setType(Type.BYTE_ARRAY).setConverted_type(ConvertedType.UTF8);
        case BINARY, VARBINARY -> element.setType(Type.BYTE_ARRAY);
        case DECIMAL ->
            element
                .setType(
                    precision <= INT_DIGITS
                        ? Type.INT32
                        : precision <= LONG_DIGITS ? Type.INT64 : Type.BYTE_ARRAY)
                .setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(precision)
                .setScale(scale);
        case TIME_WITHOUT_TIME_ZONE ->
            element
                .setType(Type.INT64)
                .setLogicalType(
                    org.apache.parquet.format.LogicalType.TIME(new TimeType(false, micros)));
        case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
            element
                .setType(Type.INT64)
                .setLogicalType(
                    org.apache.parquet.format.LogicalType.TIMESTAMP(
                        new TimestampType(
                            kind == LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE, micros)));
        default -> throw new IllegalArgumentException("no Parquet type for " + kind);
      };
    }

    @Override
    void addPresent(RowData row, int position, int repetition) {
      column.addLevels(repetition, present);
      switch (kind) {
        case BOOLEAN -> column.addBoolean(row.getBoolean(position));
        case TINYINT -> column.addInt(row.getByte(position));
        case SMALLINT -> column.addInt(row.getShort(position));
        case INTEGER, DATE -> column.addInt(row.getInt(position));
        case BIGINT -> column.addLong(row.getLong(position));
        case FLOAT -> column.addInt(Float.floatToRawIntBits(row.getFloat(position)));
        case DOUBLE -> column.addLong(Double.doubleToRawLongBits(row.getDouble(position)));
        case CHAR, VARCHAR -> column.addText(row.getString(position));
        case BINARY, VARBINARY -> column.addBytes(row.getBinary(position));
        case DECIMAL -> addDecimal(row.getDecimal(position, precision, scale));
        case TIME_WITHOUT_TIME_ZONE -> column.addLong(row.getInt(position) * 1_000L);
        default -> addTimestamp(row.getTimestamp(position, precision));
      }
    }

    private void addDecimal(DecimalData value) {
      if (value.scale() != scale || value.precision() > precision) {
        // Flink leaves it to each source to give a value its column's scale.
        BigDecimal exact = value.toBigDecimal();
        DecimalData fitted = DecimalData.fromBigDecimal(exact, precision, scale);
        if (fitted == null || fitted.toBigDecimal().compareTo(exact) != 0) {
          throw misfit(exact);
        }
        addDecimal(fitted);
      } else if (precision <= INT_DIGITS) {
        column.addInt((int) value.toUnscaledLong());
      } else if (precision <= LONG_DIGITS) {
        column.addLong(value.toUnscaledLong());
      } else {
        column.addBytes(value.toUnscaledBytes());
      }
    }

    private void addTimestamp(TimestampData value) {
      if (Math.abs(value.getMillisecond()) >= Long.MAX_VALUE / 1_000) {
        throw misfit(value);
      }
      column.addLong(value.getMillisecond() * 1_000 + value.getNanoOfMillisecond() / 1_000);
    }

    private TarnException misfit(Object value) {
      return new TarnException(
          ErrorCode.INVALID_INPUT,
          value
              + " does not fit the column "
              + Names.quote(super.spot.path().get(0))
              + ". Cast it, or filter it out.");
    }
  }
}
