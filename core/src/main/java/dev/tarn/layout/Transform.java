package dev.tarn.layout;

import dev.tarn.schema.DataType;
import java.io.Serializable;

/** Turns a column's value into a partition value. */
public sealed interface Transform extends Serializable {
  /** The type of the partition values made from a column of the given type. */
  default DataType resultType(DataType source) {
    return this instanceof Bucket || this instanceof Time || this instanceof Calendar
        ? DataType.Primitive.INT
        : source;
  }

  /** The value itself. */
  record Identity() implements Transform {}

  /** Iceberg's Murmur3 hash, modulo a count. */
  record Bucket(int count) implements Transform {}

  /** A number rounded down to a multiple of the width, or the start of a text. */
  record Truncate(int width) implements Transform {}

  /** A grain as users ask for it. As a partition value it is Iceberg's count since 1970. */
  record Time(Grain grain) implements Transform {}

  /**
   * How Hudi realises {@link Time}: the calendar part in UTC (day of month, hour of day, ISO week),
   * kept in a real int column that has the partition field's name.
   */
  record Calendar(Grain grain) implements Transform {}

  /** Always null. */
  record AlwaysNull() implements Transform {}

  /** Another engine's transform, which Tarn describes and does not write through. */
  record Foreign(String name) implements Transform {}
}
