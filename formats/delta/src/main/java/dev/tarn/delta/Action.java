package dev.tarn.delta;

import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.json.JsonUtils;
import io.delta.kernel.internal.actions.AddCDCFile;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DomainMetadata;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.actions.RemoveFile;
import io.delta.kernel.internal.actions.SetTransaction;
import io.delta.kernel.internal.data.DelegateRow;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One line of the log: its kind, and its fields as a row of the kind's type. */
record Action(Kind kind, Row row) {
  /** The kinds that Tarn reads. */
  enum Kind {
    TXN("txn", SetTransaction.FULL_SCHEMA),
    /** Kernel's own type lacks the field that marks a file as clustered. */
    ADD("add", AddFile.FULL_SCHEMA.add("clusteringProvider", StringType.STRING)),
    REMOVE("remove", RemoveFile.FULL_SCHEMA),
    /** Databricks starts some tables with no schema, which Kernel's own type requires. */
    METADATA(
        "metaData",
        new StructType(
            Metadata.FULL_SCHEMA.fields().stream()
                .map(field -> new StructField(field.getName(), field.getDataType(), true))
                .toList())),
    PROTOCOL("protocol", Protocol.FULL_SCHEMA),
    DOMAIN("domainMetadata", DomainMetadata.FULL_SCHEMA),
    CHANGE_DATA("cdc", AddCDCFile.FULL_SCHEMA.add("dataChange", BooleanType.BOOLEAN));

    @SuppressWarnings("ImmutableEnumChecker") // Kernel's types never change.
    private final StructField field;

    Kind(String name, StructType type) {
      this.field = new StructField(name, type, true);
    }

    /** A row of this kind; the fields that are not named are null. */
    Row row(Map<String, ?> values) {
      return rowOf((StructType) field.getDataType(), values);
    }
  }

  static Action domain(String name, String configuration) {
    return new Action(Kind.DOMAIN, new DomainMetadata(name, configuration, false).toRow());
  }

  /** The type of lines that hold one of the kinds each. */
  static StructType lineType(List<Kind> kinds) {
    return new StructType(kinds.stream().map(kind -> kind.field).toList());
  }

  Row asLine(StructType lineType) {
    return rowOf(lineType, Map.of(kind.field.getName(), row));
  }

  /** The content of a metadata action that has a schema. */
  Metadata metadata() {
    return Metadata.fromColumnVector(
        VectorUtils.buildColumnVector(List.of(row), row.getSchema()), 0);
  }

  /** The line of a commit. */
  String json() {
    return JsonUtils.rowToJson(asLine(lineType(List.of(kind))));
  }

  /** The same action with other values in some fields. */
  Action with(Map<String, ?> values) {
    return new Action(kind, new DelegateRow(row, byPosition(row.getSchema(), values)));
  }

  boolean lacks(String field) {
    return row.isNullAt(row.getSchema().indexOf(field));
  }

  String text(String field) {
    return row.getString(row.getSchema().indexOf(field));
  }

  private static Row rowOf(StructType type, Map<String, ?> values) {
    return new GenericRow(type, byPosition(type, values));
  }

  private static Map<Integer, Object> byPosition(StructType type, Map<String, ?> values) {
    Map<Integer, Object> byPosition = new HashMap<>();
    values.forEach((name, value) -> byPosition.put(type.indexOf(name), value));
    return byPosition;
  }
}
