package dev.tarn.iceberg;

import dev.tarn.format.Limitation;
import dev.tarn.format.Limitation.Blocks;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;

/** Finds what Tarn cannot work through in a table's metadata. */
final class Limitations {
  private Limitations() {}

  static List<Limitation> of(TableMetadata metadata, org.apache.iceberg.Schema schema) {
    Set<Limitation> found = new LinkedHashSet<>();
    Map<String, String> properties = metadata.properties();
    if (metadata.formatVersion() > 3) {
      found.add(new Limitation("format version " + metadata.formatVersion(), Blocks.READING));
    }
    if (properties.containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      found.add(new Limitation("encryption", Blocks.READING));
    }
    if (properties.containsKey(TableProperties.WRITE_METADATA_LOCATION)) {
      found.add(new Limitation("a separate metadata folder", Blocks.WRITING));
    }
    if (FixedPartitions.usedBy(metadata)) {
      found.add(
          new Limitation(
              "partition values of type fixed, on whose encoding engines disagree",
              Blocks.WRITING));
    }
    inspect(schema.columns(), found);
    for (PartitionField field : Partitions.fields(metadata.spec(), schema)) {
      if (field.transform() instanceof Transform.Foreign) {
        found.add(new Limitation("the partition field " + field.call(), Blocks.WRITING));
      }
    }
    if (metadata.sortOrder().isSorted()
        && SortOrders.fields(metadata.sortOrder(), schema).isEmpty()) {
      found.add(
          new Limitation("a sort order on a transform or a nested field", Blocks.REMOVING_FILES));
    }
    return new ArrayList<>(found);
  }

  private static void inspect(List<Types.NestedField> fields, Set<Limitation> found) {
    Set<String> names = new HashSet<>();
    for (Types.NestedField field : fields) {
      if (!names.add(Names.fold(field.name()))) {
        found.add(
            new Limitation(
                "column names that differ only in case (the later one is read with its field id appended)",
                Blocks.WRITING));
      }
      if (field.type().isNestedType()) {
        inspect(field.type().asNestedType().fields(), found);
      } else if (Schemas.read(field.type()) instanceof DataType.Foreign type) {
        found.add(new Limitation("the type " + type, Blocks.READING));
      }
    }
  }
}
