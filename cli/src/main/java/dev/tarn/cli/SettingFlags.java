package dev.tarn.cli;

import dev.tarn.core.ByteSize;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that a table is made with and that alter can change. */
final class SettingFlags {
  @Option(
      names = "--clustered-by",
      paramLabel = "COLUMNS",
      description = "Delta: liquid clustering on up to 4 columns.")
  @Nullable String clusteredBy;

  @Option(
      names = "--zorder-by",
      paramLabel = "COLUMNS",
      description = "Iceberg, Hudi: z-order on up to 4 columns.")
  @Nullable String zorderBy;

  @Option(
      names = "--column-weights",
      paramLabel = "WEIGHTS",
      description = "Cuts some clustering or z-order columns more finely, such as ts:4,id:1.")
  @Nullable String columnWeights;

  @Option(
      names = "--sort-order",
      paramLabel = "FIELDS",
      description = "Iceberg: a sort order, such as \"id, ts desc nulls last\".")
  @Nullable String sortOrder;

  @Option(
      names = "--target-file-size",
      paramLabel = "SIZE",
      description = "The size that files aim for. Default: the table's own, or 128MB.")
  @Nullable ByteSize targetFileSize;

  @Option(
      names = "--property",
      paramLabel = "NAME=VALUE",
      description = "One of the format's own table properties. Repeat it for several.")
  List<String> properties = new ArrayList<>();

  void forEachProperty(BiConsumer<String, String> use) {
    Set<String> seen = new HashSet<>();
    for (String property : properties) {
      String[] parts = property.split("=", 2);
      // The text is left out of the message, as it may be a secret.
      if (parts.length < 2 || !seen.add(parts[0].strip())) {
        throw TableCommand.usage("write each --property as name=value, and each name once.");
      }
      use.accept(parts[0].strip(), parts[1]);
    }
  }
}
