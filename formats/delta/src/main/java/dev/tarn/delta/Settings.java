package dev.tarn.delta;

import dev.tarn.core.ByteSize;
import dev.tarn.core.TarnException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The names of Delta's table properties that Tarn acts on. */
final class Settings {
  static final String APPEND_ONLY = "delta.appendOnly";
  static final String CHANGE_DATA_FEED = "delta.enableChangeDataFeed";
  static final String DELETION_VECTORS = "delta.enableDeletionVectors";
  static final String TYPE_WIDENING = "delta.enableTypeWidening";
  static final String IN_COMMIT_TIMESTAMPS = "delta.enableInCommitTimestamps";
  static final String MAPPING_MODE = "delta.columnMapping.mode";
  static final String MAX_COLUMN_ID = "delta.columnMapping.maxColumnId";
  static final String INDEXED_COLUMNS = "delta.dataSkippingNumIndexedCols";
  static final String STATS_COLUMNS = "delta.dataSkippingStatsColumns";
  static final String CHECKPOINT_INTERVAL = "delta.checkpointInterval";
  static final String TARGET_FILE_SIZE = "delta.targetFileSize";

  /** How readers find a column in a data file. */
  enum Mapping {
    NONE,
    NAME,
    ID
  }

  private Settings() {}

  static boolean isOn(Map<String, String> properties, String name) {
    return Boolean.parseBoolean(properties.get(name));
  }

  static Mapping mapping(Map<String, String> properties) {
    return Mapping.valueOf(properties.getOrDefault(MAPPING_MODE, "none").toUpperCase(Locale.ROOT));
  }

  /** Empty when the text is no size, as in a table whose writer never looked at it. */
  static Optional<ByteSize> size(@Nullable String text) {
    try {
      return Optional.ofNullable(text).map(ByteSize::parse).filter(size -> size.bytes() > 0);
    } catch (TarnException e) {
      return Optional.empty();
    }
  }
}
