package dev.tarn;

import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.Version;
import dev.tarn.format.DataFile;
import dev.tarn.format.Limitation;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.plan.FileSizes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A table as its metadata describes it.
 *
 * @param definition with the values of secret-looking properties hidden
 * @param pastPartitioning the partition fields that the table had before, oldest first
 * @param unsupported features that keep Tarn from some operations on this table
 */
public record Description(
    Format format,
    Location location,
    Optional<Version> version,
    long rows,
    int files,
    long bytes,
    TableDefinition definition,
    List<List<PartitionField>> pastPartitioning,
    List<String> unsupported,
    Health health) {
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i).*(secret|passw|token|credential|(access|account|api|private|encryption)[._-]?key|authorization|sas[._-]).*");
  private static final Pattern SECRET_VALUE =
      Pattern.compile("(?is).*(://[^/@\\s]*@|(password|secret|token)=).*");

  static Description of(Handle table, Snapshot snapshot) {
    List<DataFile> files = snapshot.files();
    Map<String, String> shown = new TreeMap<>(snapshot.definition().properties());
    shown.replaceAll(
        (name, value) ->
            SECRET_NAME.matcher(name).matches() || SECRET_VALUE.matcher(value).matches()
                ? "(hidden)"
                : value);
    return new Description(
        table.format(),
        table.location(),
        snapshot.version(),
        FileSizes.rows(files),
        files.size(),
        FileSizes.bytes(files),
        snapshot.definition().withProperties(shown),
        snapshot.pastPartitionFields(),
        snapshot.limitations().stream().map(Limitation::feature).distinct().toList(),
        Health.of(snapshot));
  }
}
