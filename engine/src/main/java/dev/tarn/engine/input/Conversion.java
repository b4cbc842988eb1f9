package dev.tarn.engine.input;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * The SQL that gives a Parquet value the type of its field.
 *
 * @param sql cannot fail or lose anything, once the checks have passed
 */
record Conversion(String sql, List<Check> checks) {
  static final String READ_AS_UTC = "read times without an offset as UTC in";

  /**
   * Something that no value may be.
   *
   * @param offender SQL that gives the text of a value at fault, and otherwise null
   * @param problem what is wrong with such a value; empty if it is missing
   */
  record Check(ColumnPath path, String offender, String problem) {
    private Check within(String list, String variable) {
      return new Check(
          path,
          "list_any_value(list_transform(" + list + ", lambda " + variable + ": " + offender + "))",
          problem);
    }

    private Check when(String condition) {
      return new Check(path, "CASE WHEN " + condition + " THEN " + offender + " END", problem);
    }
  }

  /**
   * Plans conversions.
   *
   * @param finite whether it is known that no date or time is infinite
   * @param lists how many lists and maps are around the value
   */
  record Planner(Reading reading, boolean finite, int lists) {
    /** DuckDB takes twice as long to plan each further level of lambdas. */
    private static final int MAX_LISTS = 8;

    Planner(Reading reading, boolean finite) {
      this(reading, finite, 0);
    }

    Conversion of(String value, DataType from, Field to, ColumnPath path) {
      List<Check> checks = new ArrayList<>();
      if (reading.isRequired(path, to)) {
        checks.add(new Check(path, "CASE WHEN " + value + " IS NULL THEN '' END", ""));
      }
      String sql;
      if (from.equals(Types.UNKNOWN)) {
        sql = Sql.cast("NULL", to.type());
      } else if (to.type() instanceof DataType.Struct struct) {
        sql = struct(value, from, struct, path, checks);
      } else if (to.type().isScalar()) {
        sql = scalar(value, from, to.type(), path, checks);
      } else {
        sql = collection(value, from, to.type(), path, checks);
      }
      return new Conversion(sql, checks);
    }

    /** Converts the field of the input that matches one of the table, or else gives null. */
    Conversion field(
        Map<String, Field> byKey, UnaryOperator<String> access, Field to, ColumnPath parent) {
      Field from = byKey.get(Names.fold(to.name()));
      return from == null
          ? new Conversion(Sql.cast("NULL", to.type()), List.of())
          : of(access.apply(from.storedName()), from.type(), to, parent.child(to.name()));
    }

    private String struct(
        String value, DataType from, DataType.Struct to, ColumnPath path, List<Check> checks) {
      UnaryOperator<String> access =
          name -> "struct_extract(" + value + ", " + Sql.text(name) + ")";
      Map<String, Field> byKey = Reading.byKey(from.children());
      boolean same =
          from.children().stream()
              .map(Field::storedName)
              .toList()
              .equals(to.fields().stream().map(Field::name).toList());
      StringJoiner packed = new StringJoiner(", ", "struct_pack(", ")");
      for (Field field : to.fields()) {
        Conversion part = field(byKey, access, field, path);
        part.checks().forEach(check -> checks.add(check.when(value + " IS NOT NULL")));
        packed.add(Sql.name(field.name()) + " := " + part.sql());
        same &= part.sql().equals(access.apply(field.name()));
      }
      return same ? value : "CASE WHEN " + value + " IS NOT NULL THEN " + packed + " END";
    }

    private String collection(
        String value, DataType from, DataType to, ColumnPath path, List<Check> checks) {
      boolean map = to instanceof DataType.MapOf;
      String list = map ? "map_entries(" + value + ")" : value;
      String item = "__tarn_item_" + path.names().size();
      List<String> parts =
          map
              ? List.of(
                  "struct_extract(" + item + ", 'key')", "struct_extract(" + item + ", 'value')")
              : List.of(item);
      List<String> converted = new ArrayList<>();
      for (int i = 0; i < parts.size(); i++) {
        Field child = to.children().get(i);
        // The keys of a map are never null.
        Field wanted = map && i == 0 ? Field.of(child.name(), child.type()) : child;
        Conversion part =
            new Planner(reading, finite, lists + 1)
                .of(parts.get(i), from.children().get(i).type(), wanted, path.child(child.name()));
        part.checks().forEach(check -> checks.add(check.within(list, item)));
        converted.add(part.sql());
      }
      if (lists == MAX_LISTS && (!converted.equals(parts) || !checks.isEmpty())) {
        throw new TarnException(
            ErrorCode.LIMIT_EXCEEDED,
            "column "
                + path
                + " needs converting or checking inside more than "
                + MAX_LISTS
                + " lists and maps. Export it with exactly the table's types, or flatten it.");
      } else if (converted.equals(parts)) {
        return value;
      }
      String body =
          map
              ? "struct_pack(key := " + converted.get(0) + ", value := " + converted.get(1) + ")"
              : converted.get(0);
      String items = "list_transform(" + list + ", lambda " + item + ": " + body + ")";
      return map ? "map_from_entries(" + items + ")" : items;
    }

    private String scalar(
        String value, DataType from, DataType to, ColumnPath path, List<Check> checks) {
      boolean int96 = from.equals(ParquetTypes.INT96);
      String date = "struct_extract(" + value + ", 'date')";
      String time = "struct_extract(" + value + ", 'time')";
      String text =
          int96
              ? "(CAST(" + date + " AS VARCHAR) || ' ' || CAST(" + time + " AS VARCHAR))"
              : "CAST(" + value + " AS VARCHAR)";
      BiConsumer<String, String> refuse =
          (condition, problem) ->
              checks.add(
                  new Check(path, text, "does not fit " + to + ": it " + problem).when(condition));
      if (to == Primitive.STRING) {
        return from == to ? value : text;
      } else if (to instanceof DataType.Fixed fixed) {
        refuse.accept("octet_length(" + value + ") <> " + fixed.length(), "has another length");
        return value;
      } else if (to.isIcebergOnly()) {
        Pattern spelling = to instanceof DataType.Uuid ? Types.UUID_TEXT : Types.TIME_TEXT;
        refuse.accept(
            "NOT regexp_full_match(" + text + ", " + Sql.text(spelling.pattern()) + ")",
            "is not a " + to);
        return "TRY_CAST(" + text + " AS " + Sql.type(to) + ")";
      }
      DataType type = int96 ? Primitive.TIMESTAMP : ParquetTypes.natural(from);
      String sql = type.equals(from) ? value : Sql.cast(value, type);
      if (int96) {
        sql = "TRY(" + date + " + CAST(" + time + " AS TIME))";
        refuse.accept(
            value + " IS NOT NULL AND NOT coalesce(isfinite(" + sql + "), false)",
            "is out of range");
      } else if (type.isTemporal() && !finite) {
        refuse.accept("NOT isfinite(" + sql + ")", "is infinite");
      }
      if (int96 || from.equals(ParquetTypes.NANOS) || from.equals(ParquetTypes.ZONED_NANOS)) {
        refuse.accept(
            "epoch_ns(" + (int96 ? time : value) + ") % 1000 <> 0", "would lose its nanoseconds");
      }
      if (type.equals(to)) {
        return sql;
      } else if (to == Primitive.TIMESTAMPTZ && !int96) {
        reading.note(READ_AS_UTC, path);
      }
      String converted = tryCast(sql, type, to);
      if (!holdsAll(to, type)) {
        refuse.accept(
            tryCast(converted, to, type) + " IS DISTINCT FROM " + sql,
            to == Primitive.DATE
                ? "would lose its time of day"
                : "would be rounded or is out of range");
      }
      return converted;
    }

    private static String tryCast(String value, DataType from, DataType to) {
      // Only through text do decimals and doubles become their nearest counterparts.
      boolean viaText =
          (from.isFloating() && to instanceof DataType.Decimal)
              || (to.isFloating() && from instanceof DataType.Decimal);
      return "TRY_CAST("
          + (viaText ? "CAST(" + value + " AS VARCHAR)" : value)
          + " AS "
          + Sql.type(to)
          + ")";
    }

    private static boolean holdsAll(DataType to, DataType from) {
      if (to == Primitive.DOUBLE) {
        return from == Primitive.FLOAT
            || Types.asDecimal(from).precision() <= Numeral.DOUBLE_SAFE_DIGITS;
      } else if (Types.isExact(to) && Types.isExact(from)) {
        // When no decimal holds both, each is its own common type.
        return Types.common(from, to).equals(to);
      }
      return from == Primitive.TIMESTAMP && to == Primitive.TIMESTAMPTZ;
    }
  }
}
