package dev.tarn.layout;

import dev.tarn.core.Format;
import java.util.List;

/** What only some formats can keep in a table's definition. */
public enum Feature {
  PARTITION_TRANSFORMS(Format.ICEBERG, Format.HUDI),
  /** A time transform is stored as columns of the calendar, and needs the event time. */
  CALENDAR_COLUMNS(Format.HUDI),
  CHANGING_PARTITIONS(Format.ICEBERG),
  CLUSTERED_BY(Format.DELTA),
  ZORDER_BY(Format.ICEBERG, Format.HUDI),
  SORT_ORDER(Format.ICEBERG),
  BUCKET_INDEX(Format.HUDI),
  FIXED_BINARY(Format.ICEBERG);

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<Format> formats;

  Feature(Format... formats) {
    this.formats = List.of(formats);
  }

  public boolean isIn(Format format) {
    return formats.contains(format);
  }
}
