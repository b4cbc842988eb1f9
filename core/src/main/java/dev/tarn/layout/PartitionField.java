package dev.tarn.layout;

import dev.tarn.schema.Names;
import java.io.Serializable;

/** One level of partitioning: a transform of a column, under a name. */
public record PartitionField(Transform transform, String column, String name)
    implements Serializable {
  /** A field under its default name, such as {@code ts_day}. */
  public static PartitionField of(Transform transform, String column) {
    return new PartitionField(transform, column, column + suffix(transform));
  }

  public static PartitionField identity(String column) {
    return of(new Transform.Identity(), column);
  }

  /** Reads one field, such as {@code bucket(16, id) as shard}. */
  public static PartitionField parse(String text) {
    return LayoutGrammar.partitionField(text);
  }

  public boolean isIdentity() {
    return transform instanceof Transform.Identity;
  }

  public boolean isAliased() {
    return !name.equals(column + suffix(transform));
  }

  /** The same transform of another column, keeping an alias. */
  public PartitionField withColumn(String other) {
    return isAliased() ? new PartitionField(transform, other, name) : of(transform, other);
  }

  private static String suffix(Transform transform) {
    if (transform instanceof Transform.Identity) {
      return "";
    } else if (transform instanceof Transform.Truncate) {
      return "_trunc";
    }
    return transform instanceof Transform.AlwaysNull ? "_null" : "_" + word(transform);
  }

  private static String word(Transform transform) {
    if (transform instanceof Transform.Bucket) {
      return "bucket";
    } else if (transform instanceof Transform.Truncate) {
      return "truncate";
    } else if (transform instanceof Transform.Time time) {
      return time.grain().toString();
    } else if (transform instanceof Transform.Calendar calendar) {
      return calendar.grain().toString();
    } else if (transform instanceof Transform.Foreign foreign) {
      return foreign.name();
    }
    return transform instanceof Transform.AlwaysNull ? "void" : "identity";
  }

  /** The canonical text without the alias. */
  public String call() {
    String source = Names.quote(column);
    if (isIdentity() && Grain.named(column).isEmpty()) {
      return source;
    }
    if (transform instanceof Transform.Bucket bucket) {
      source = bucket.count() + "," + source;
    } else if (transform instanceof Transform.Truncate truncate) {
      source = truncate.width() + "," + source;
    }
    return word(transform) + "(" + source + ")";
  }

  @Override
  public String toString() {
    return isAliased() ? call() + " as " + Names.quote(name) : call();
  }
}
