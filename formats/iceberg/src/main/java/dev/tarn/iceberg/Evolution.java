package dev.tarn.iceberg;

import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.SortField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;

/** Gives a table its first definition, or its next. */
final class Evolution {
  private Evolution() {}

  static TableMetadata first(TableDefinition definition, String location) {
    try {
      org.apache.iceberg.Schema schema = Schemas.write(definition.schema());
      return TableMetadata.newTableMetadata(
          schema,
          Partitions.spec(definition.layout().partitions(), schema),
          SortOrders.order(definition.layout().sortOrder(), schema),
          location,
          Definitions.properties(Optional.empty(), definition));
    } catch (ValidationException | IllegalArgumentException e) {
      throw refusal(e);
    }
  }

  static void apply(Draft draft, TableDefinition before, TableDefinition next) {
    try {
      org.apache.iceberg.Schema wanted = Schemas.write(next.schema());
      if (!wanted.sameSchema(Schemas.write(before.schema()))) {
        draft.table().updateSchema().unionByNameWith(wanted).commit();
      }
      if (!next.layout().partitions().equals(before.layout().partitions())) {
        repartition(draft, before.layout().partitions(), next.layout().partitions());
      }
      if (!next.layout().ordering().equals(before.layout().ordering())) {
        List<SortField> fields = next.layout().sortOrder();
        draft.update(table -> table.replaceSortOrder(SortOrders.order(fields, table.schema())));
      }
      Map<String, String> properties = Definitions.properties(Optional.of(before), next);
      // Iceberg has just added the new columns to the name mapping.
      for (String kept :
          List.of(
              BatchIds.CARRIED, StreamPositions.PROPERTY, TableProperties.DEFAULT_NAME_MAPPING)) {
        properties.compute(kept, (key, unused) -> draft.current().properties().get(key));
      }
      MetricsConfig.validate(Definitions.given(Optional.of(before), next), wanted);
      draft.update(table -> table.replaceProperties(properties));
    } catch (ValidationException | IllegalArgumentException e) {
      throw refusal(e);
    }
  }

  private static void repartition(
      Draft draft, List<PartitionField> before, List<PartitionField> next) {
    UpdatePartitionSpec update = draft.table().updateSpec();
    before.stream()
        .filter(field -> !next.contains(field))
        .forEach(field -> update.removeField(field.name()));
    for (PartitionField field : next) {
      if (!before.contains(field)) {
        update.addField(
            freeName(draft.current(), field),
            Expressions.transform(field.column(), Partitions.transform(field.transform())));
      }
    }
    update.commit();
  }

  /**
   * Spark joins the fields of all specs into one struct to delete, merge or compact, and fails when
   * two share a name. So {@code bucket(16, id)} after {@code bucket(8, id)} is {@code id_bucket_2}.
   */
  private static String freeName(TableMetadata metadata, PartitionField field) {
    Set<String> taken =
        metadata.specs().stream()
            .flatMap(spec -> Partitions.fields(spec, metadata.schema()).stream())
            .filter(other -> !other.call().equals(field.call()))
            .map(PartitionField::name)
            .collect(toSet());
    if (taken.contains(field.name()) && field.isAliased()) {
      throw new TarnException(
          ErrorCode.INVALID_LAYOUT,
          "an earlier partition field of the table is called %s. Give %s another name."
              .formatted(Names.quote(field.name()), field.call()));
    }
    String name = field.name();
    for (int i = 2; taken.contains(name); i++) {
      name = field.name() + "_" + i;
    }
    return name;
  }

  static TarnException refusal(RuntimeException cause) {
    String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return new TarnException(
        ErrorCode.INVALID_LAYOUT,
        "Iceberg does not allow this definition: "
            + reason.replaceFirst(" in schema.*", "")
            + ". Change that column, partition field or property.",
        cause);
  }
}
