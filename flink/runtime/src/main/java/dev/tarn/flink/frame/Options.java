package dev.tarn.flink.frame;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.Location;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.table.api.TableDescriptor;

/** A connector's options, of which none is ever silently replaced. */
final class Options {
  private final Map<String, String> values = new LinkedHashMap<>();

  Options set(String key, String value) {
    String before = values.putIfAbsent(key, requireNonNull(value));
    if (before != null && !before.equals(value)) {
      // The values are left out, as they may be secrets.
      throw DataFrames.usage(
          "the option '"
              + key
              + "' is given two values, or is the call's own to set. Leave one out.");
    }
    return this;
  }

  Options setAll(Map<String, String> more) {
    more.forEach(this::set);
    return this;
  }

  Options orElse(String key, String value) {
    values.putIfAbsent(key, value);
    return this;
  }

  /** For Flink's file connector. Other readers take its own name of a null partition for text. */
  Options ofFiles(String path, String format) {
    return set("path", path)
        .set("format", format)
        .orElse("partition.default-name", "__HIVE_DEFAULT_PARTITION__");
  }

  Options copy() {
    return new Options().setAll(values);
  }

  Map<String, String> toMap() {
    return Collections.unmodifiableMap(values);
  }

  /** Starts a table of a connector, and keeps its secrets out of later messages. */
  TableDescriptor.Builder describe(DataFrames frames, String connector) {
    frames.tables().noteSecrets(values);
    TableDescriptor.Builder table = TableDescriptor.forConnector(connector);
    Map<String, String> all = new LinkedHashMap<>(copy().set("connector", connector).values);
    all.remove("connector");
    all.forEach(table::option);
    return table;
  }

  /** A path that means the same in the cluster's processes, whose folder is another. */
  static String absolute(String path) {
    if (path.isBlank()) {
      throw DataFrames.usage("the path is empty. Give a file or a folder.");
    }
    return path.matches("(?s)[a-zA-Z][\\w+.-]*:/.*") ? path : new Location(path).path();
  }
}
