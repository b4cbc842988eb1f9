package dev.tarn.iceberg;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.format.Partition;
import dev.tarn.layout.Grain;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.schema.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transforms;

/** Converts partition specs and values, and finds the spec and folder of a new file. */
final class Partitions {
  private static final Pattern NUMBERED = Pattern.compile("(bucket|truncate)\\[(\\d{1,10})]");
  // Readers take values from the manifests, so folder names may be cut to fit any file system.
  private static final int MAX_FOLDER_NAME = 100;
  private static final int MAX_FOLDER_DEPTH = 8;

  private final Map<List<PartitionField>, PartitionSpec> specs = new HashMap<>();

  Partitions(TableMetadata metadata) {
    metadata.specs().forEach(spec -> specs.put(fields(spec, metadata.schema()), spec));
    specs.put(fields(metadata.spec(), metadata.schema()), metadata.spec());
    specs.keySet().removeIf(fields -> fields.stream().anyMatch(Partitions::isForeign));
  }

  PartitionSpec specOf(Partition partition) {
    PartitionSpec spec = specs.get(partition.fields());
    if (spec == null) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "Tarn cannot write files partitioned by "
              + partition.fields()
              + ". Run tarn optimize to move the table's files to its current partitions.");
    }
    return spec;
  }

  /** The escaped folders of a partition, such as {@code region=a%2Fb/ts_day=2024-01-31}. */
  String folder(Partition partition) {
    PartitionSpec spec = specOf(partition);
    if (spec.fields().isEmpty()) {
      return "";
    }
    // Iceberg leaves the star, which readers would take for a glob.
    return Stream.of(spec.partitionToPath(write(spec, partition)).replace("*", "%2A").split("/"))
        .limit(MAX_FOLDER_DEPTH)
        .map(
            name ->
                name.length() <= MAX_FOLDER_NAME
                    ? name
                    : name.substring(0, MAX_FOLDER_NAME).replaceFirst("%.?$", ""))
        .collect(joining("/"));
  }

  /**
   * A field on a nested or dropped column has a foreign transform, as no column gives its value.
   */
  static List<PartitionField> fields(PartitionSpec spec, org.apache.iceberg.Schema schema) {
    List<PartitionField> fields = new ArrayList<>();
    for (org.apache.iceberg.PartitionField field : spec.fields()) {
      String transform = field.transform().toString();
      Optional<String> column = Schemas.column(schema, field.sourceId());
      String source =
          Objects.requireNonNullElse(schema.findColumnName(field.sourceId()), field.name());
      fields.add(
          new PartitionField(
              column.isPresent() ? transform(transform) : new Transform.Foreign(transform),
              source,
              field.name()));
    }
    return List.copyOf(fields);
  }

  private static boolean isForeign(PartitionField field) {
    return field.transform() instanceof Transform.Foreign;
  }

  private static Transform transform(String text) {
    Matcher numbered = NUMBERED.matcher(text);
    if (numbered.matches()) {
      int number = Integer.parseInt(numbered.group(2));
      return numbered.group(1).equals("bucket")
          ? new Transform.Bucket(number)
          : new Transform.Truncate(number);
    }
    return switch (text) {
      case "identity" -> new Transform.Identity();
      case "void" -> new Transform.AlwaysNull();
      case "year", "month", "day", "hour" -> new Transform.Time(Grain.named(text).orElseThrow());
      default -> new Transform.Foreign(text);
    };
  }

  static org.apache.iceberg.transforms.Transform<?, ?> transform(Transform transform) {
    if (transform instanceof Transform.Bucket bucket) {
      return Transforms.bucket(bucket.count());
    } else if (transform instanceof Transform.Truncate truncate) {
      return Transforms.truncate(truncate.width());
    } else if (transform instanceof Transform.Time time && time.grain() != Grain.WEEK) {
      return Transforms.fromString(time.grain().toString());
    } else if (transform instanceof Transform.Identity) {
      return Transforms.identity();
    } else if (transform instanceof Transform.AlwaysNull) {
      return Transforms.alwaysNull();
    }
    throw new IllegalArgumentException("Iceberg has no transform " + transform);
  }

  /** The first spec of a table. */
  static PartitionSpec spec(List<PartitionField> fields, org.apache.iceberg.Schema schema) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (PartitionField field : fields) {
      String column = field.column();
      if (field.transform() instanceof Transform.Bucket bucket) {
        spec.bucket(column, bucket.count(), field.name());
      } else if (field.transform() instanceof Transform.Truncate truncate) {
        spec.truncate(column, truncate.width(), field.name());
      } else {
        switch (transform(field.transform()).toString()) {
          case "year" -> spec.year(column, field.name());
          case "month" -> spec.month(column, field.name());
          case "day" -> spec.day(column, field.name());
          case "hour" -> spec.hour(column, field.name());
          case "void" -> spec.alwaysNull(column, field.name());
          default -> spec.identity(column, field.name());
        }
      }
    }
    return spec.build();
  }

  static Partition read(List<PartitionField> fields, StructLike values) {
    List<Partition.Entry> entries = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      PartitionField field = fields.get(i);
      entries.add(
          new Partition.Entry(
              field, isForeign(field) ? null : Values.read(values.get(i, Object.class))));
    }
    return Partition.of(entries);
  }

  static StructLike write(PartitionSpec spec, Partition partition) {
    PartitionData values = new PartitionData(spec.partitionType());
    for (int i = 0; i < values.size(); i++) {
      Value value = partition.entries().get(i).value();
      values.set(i, value == null ? null : Values.write(values.getType(i), value));
    }
    return values;
  }
}
