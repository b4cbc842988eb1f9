package dev.tarn.layout;

import dev.tarn.schema.Names;
import java.io.Serializable;
import java.util.Locale;

/** One column of a sort order. */
public record SortField(String column, Direction direction, Nulls nulls) implements Serializable {
  public enum Direction {
    ASC,
    DESC
  }

  public enum Nulls {
    FIRST,
    LAST
  }

  public static SortField ascending(String column) {
    return new SortField(column, Direction.ASC, Nulls.FIRST);
  }

  /** Reads {@code column [asc|desc] [nulls first|last]}. */
  public static SortField parse(String text) {
    return LayoutGrammar.sortField(text);
  }

  public SortField withColumn(String other) {
    return new SortField(other, direction, nulls);
  }

  /** The direction and null order, in SQL's words. */
  public String order() {
    return (direction + " nulls " + nulls).toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return Names.quote(column) + " " + order();
  }
}
