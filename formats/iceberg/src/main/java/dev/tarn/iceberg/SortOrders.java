package dev.tarn.iceberg;

import dev.tarn.layout.SortField;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;

/** Converts sort orders. */
final class SortOrders {
  private SortOrders() {}

  /** Empty also when the order has a transform or a nested field, which Tarn cannot sort by. */
  static List<SortField> fields(SortOrder order, org.apache.iceberg.Schema schema) {
    List<SortField> fields = new ArrayList<>();
    for (org.apache.iceberg.SortField field : order.fields()) {
      Optional<String> column = Schemas.column(schema, field.sourceId());
      if (column.isEmpty() || !field.transform().isIdentity()) {
        return List.of();
      }
      fields.add(
          new SortField(
              column.get(),
              field.direction() == SortDirection.ASC
                  ? SortField.Direction.ASC
                  : SortField.Direction.DESC,
              field.nullOrder() == NullOrder.NULLS_FIRST
                  ? SortField.Nulls.FIRST
                  : SortField.Nulls.LAST));
    }
    return fields;
  }

  static SortOrder order(List<SortField> fields, org.apache.iceberg.Schema schema) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    for (SortField field : fields) {
      order.sortBy(
          field.column(),
          field.direction() == SortField.Direction.ASC ? SortDirection.ASC : SortDirection.DESC,
          field.nulls() == SortField.Nulls.FIRST ? NullOrder.NULLS_FIRST : NullOrder.NULLS_LAST);
    }
    return order.build();
  }
}
