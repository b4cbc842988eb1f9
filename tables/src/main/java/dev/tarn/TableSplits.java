package dev.tarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.Version;
import dev.tarn.engine.query.TableQuery;
import dev.tarn.engine.read.TableScans;
import dev.tarn.engine.sql.Database;
import dev.tarn.filter.Filter;
import dev.tarn.filter.Pruner;
import dev.tarn.format.DataFile;
import dev.tarn.format.Snapshot;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The splits of one version of a table. */
final class TableSplits extends SplitScan {
  private final Pin pin;
  private @Nullable View view;

  /**
   * A version's files, under the columns of the snapshot that the scan was planned with.
   *
   * @param files keyed as splits name them
   */
  private record View(Snapshot columns, Snapshot owner, Map<Split.File, DataFile> files) {}

  TableSplits(Tarn tarn, String table, Pin pin) {
    super(tarn, table);
    this.pin = pin;
  }

  static Pin pinned(Tarn tarn, String table, Optional<String> asOf) {
    Handle handle = Tarn.require(new Places(tarn).existing(table));
    Snapshot snapshot =
        handle.readable(
            asOf.map(text -> handle.store().at(History.resolve(handle, text)))
                .orElseGet(handle.store()::current));
    return new Pin(
        handle.location().path(), snapshot.version().orElse(null), snapshot.definition().schema());
  }

  @Override
  List<Split> plan(Optional<String> where, ByteSize size) {
    Version version = pin.version();
    if (version == null) {
      return List.of();
    }
    View opened = view(version);
    Schema schema = opened.columns().definition().schema();
    Filter filter =
        where
            .map(
                text ->
                    tarn()
                        .withDatabase(
                            "reading a filter",
                            database -> TableQuery.filter(database, schema, text)))
            .orElse(Filter.Constant.ANY);
    return Split.plan(
        Optional.of(version),
        new Pruner(schema)
            .matching(filter, opened.owner().files()).stream()
                // Each part would fetch the whole of a remote file, and merge all of its logs.
                .map(
                    file ->
                        new Split.Candidate(
                            keyOf(file),
                            file.bytes(),
                            file.location().isLocal() && file.pending().isEmpty()))
                .toList(),
        size);
  }

  @Override
  Opened open(Database database, Split split) {
    View opened = view(split.version().orElseThrow());
    List<DataFile> files = new ArrayList<>();
    for (Split.File wanted : split.files()) {
      DataFile file = opened.files().get(wanted);
      if (file == null) {
        throw changed("no longer has " + wanted.name() + " as it was");
      }
      files.add(file);
    }
    TableScans scans = new TableScans(database, opened.columns(), opened.owner());
    return new Opened(scans.read(files), scans.keepsOrder(files));
  }

  private static Split.File keyOf(DataFile file) {
    CRC32 sum = new CRC32();
    file.pending().ids().stream().sorted().forEach(id -> sum.update(id.getBytes(UTF_8)));
    return new Split.File(file.location().canonical(), sum.getValue());
  }

  /** A job that was restored has splits of an earlier version than it was planned with now. */
  private View view(Version version) {
    if (view == null || !view.owner().version().equals(Optional.of(version))) {
      Handle handle = Tarn.require(new Places(tarn()).existing(name()));
      Snapshot newest = handle.store().current();
      Snapshot owner =
          handle.readable(
              newest.version().equals(Optional.of(version)) ? newest : handle.store().at(version));
      // Iceberg's columns can change with no new version, and its files are found by their ids.
      Snapshot columns =
          Stream.of(owner, newest)
              .filter(
                  snapshot ->
                      snapshot.definition().schema().fields().containsAll(pin.schema().fields()))
              .findFirst()
              .orElseThrow(() -> changed("has other columns than"));
      view =
          new View(
              columns,
              owner,
              owner.files().stream()
                  .collect(toMap(TableSplits::keyOf, file -> file, (first, same) -> first)));
    }
    return view;
  }

  private TarnException changed(String how) {
    return new TarnException(
        ErrorCode.CONFLICT, name() + " " + how + " when the scan was planned. Run the job again.");
  }
}
