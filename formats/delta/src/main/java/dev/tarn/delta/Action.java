package dev.tarn.delta;

import io.delta.kernel.data.Row;
import io.delta.kernel.internal.actions.AddCDCFile;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DomainMetadata;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.actions.RemoveFile;
import io.delta.kernel.internal.actions.SetTransaction;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.data.GenericRow;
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
    METADATA("metaData", Metadata.FULL_SCHEMA),
    PROTOCOL("protocol", Protocol.FULL_SCHEMA),
    DOMAIN("domainMetadata", DomainMetadata.FULL_SCHEMA),
    CHANGE_DATA("cdc", AddCDCFile.FULL_SCHEMA);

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

  /** Kernel finds the actions of a commit by their position in its own type. */
  static final StructType COMMIT_LINE =
      new StructType(
          SingleAction.FULL_SCHEMA.fields().stream()
              .map(field -> field.getName().equals("add") ? Kind.ADD.field : field)
              .toList());

  /** The type of lines that hold one of the kinds each. */
  static StructType lineType(List<Kind> kinds) {
    return new StructType(kinds.stream().map(kind -> kind.field).toList());
  }

  Row asLine(StructType lineType) {
    return rowOf(lineType, Map.of(kind.field.getName(), row));
  }

  String text(String field) {
    return row.getString(row.getSchema().indexOf(field));
  }

  private static Row rowOf(StructType type, Map<String, ?> values) {
    Map<Integer, Object> byPosition = new HashMap<>();
    values.forEach((name, value) -> byPosition.put(type.indexOf(name), value));
    return new GenericRow(type, byPosition);
  }
}
