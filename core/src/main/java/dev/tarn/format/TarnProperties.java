package dev.tarn.format;

import dev.tarn.core.Faults;
import dev.tarn.layout.ColumnWeights;
import dev.tarn.layout.Layout;
import dev.tarn.schema.Names;
import java.util.List;
import java.util.Map;

/**
 * The table properties in which Tarn keeps what a format has no place of its own for. Released
 * tables hold these names and spellings, so they never change.
 */
public final class TarnProperties {
  public static final String PREFIX = "tarn.";

  /** Column names, as {@link Names#join} writes them. */
  public static final String KEY = "tarn.key";

  /** Column names, as {@link Names#join} writes them. */
  public static final String ZORDER_BY = "tarn.zorder-by";

  /** Every clustering or z-order column with its weight, as in {@code ts:4,id:1}. */
  public static final String COLUMN_WEIGHTS = "tarn.column-weights";

  /** Canonical partition fields between commas; present when they were given as transforms. */
  public static final String PARTITIONED_BY = "tarn.partitioned-by";

  /** One column name, as {@link Names#join} writes it. */
  public static final String EVENT_TIME = "tarn.event-time";

  /** A number of bytes. */
  public static final String TARGET_FILE_SIZE = "tarn.target-file-size";

  /**
   * The one that users set: {@code true} lets optimize move rows between the file groups of a Hudi
   * merge-on-read table.
   */
  public static final String MERGE_FILE_GROUPS = "tarn.merge-file-groups";

  private TarnProperties() {}

  /** The names under a property; none when it is not set. */
  public static List<String> names(Map<String, String> properties, String property) {
    String text = properties.getOrDefault(property, "");
    return text.isBlank() ? List.of() : Names.parseList(text);
  }

  /** The stored weights; even ones if another writer has since changed the columns. */
  public static List<Integer> weights(Map<String, String> properties, List<String> columns) {
    List<String> texts = Names.split(properties.getOrDefault(COLUMN_WEIGHTS, ""));
    if (texts.size() < 2 || texts.size() != columns.size()) {
      return List.of();
    }
    Faults faults = new Faults();
    List<Integer> weights = ColumnWeights.parse(texts, columns, faults);
    return faults.isEmpty() ? weights : List.of();
  }

  /** Stores a layout's weights, or removes the property when they are even. */
  public static void putWeights(Map<String, String> properties, Layout layout) {
    if (layout.weights().isEmpty()) {
      properties.remove(COLUMN_WEIGHTS);
    } else {
      properties.put(COLUMN_WEIGHTS, String.join(",", layout.columnWeights()));
    }
  }

  /** Sets a property to a list of names, or removes it when there are none. */
  public static void putNames(Map<String, String> properties, String property, List<String> names) {
    if (names.isEmpty()) {
      properties.remove(property);
    } else {
      properties.put(property, Names.join(names));
    }
  }
}
