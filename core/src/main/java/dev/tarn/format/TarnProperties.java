package dev.tarn.format;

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

  /** Sets a property to a list of names, or removes it when there are none. */
  public static void putNames(Map<String, String> properties, String property, List<String> names) {
    if (names.isEmpty()) {
      properties.remove(property);
    } else {
      properties.put(property, Names.join(names));
    }
  }
}
