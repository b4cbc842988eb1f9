package dev.tarn.flink.source;

import dev.tarn.SplitScan;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.flink.ConnectorOptions;
import dev.tarn.flink.FlinkTypes;
import dev.tarn.flink.TableAddress;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * What a source reads, fixed when its job is planned.
 *
 * @param pin the version and its columns; for plain files, the declared columns
 * @param input the options that describe plain files; none for a table
 */
record Origin(
    TableAddress address, @Nullable String asOf, SplitScan.Pin pin, Map<String, String> input)
    implements Serializable {

  static Origin of(Map<String, String> given, RowType declared) {
    Configuration options = Configuration.fromMap(given);

    Optional<String> files = options.getOptional(SourceOptions.INPUT);
    if (files.isEmpty()) {
      refuse(given, key -> key.startsWith("input."), "is for 'input', not for a table");
      return ofTable(TableAddress.of(options), options.get(SourceOptions.AS_OF), declared);
    }
    refuse(
        given, Set.of("path", "table", SourceOptions.AS_OF.key())::contains, "contradicts 'input'");
    TableAddress address = TableAddress.of(options.set(ConnectorOptions.PATH, files.get()));
    Map<String, String> input = new HashMap<>(given);
    input.keySet().removeIf(key -> !key.startsWith(SourceOptions.INPUT.key()));
    Origin origin =
        new Origin(
            address,
            null,
            new SplitScan.Pin(address.table(), null, FlinkTypes.toTarn(declared)),
            input);
    // A wrong path is refused here, before a sink has made its table.
    origin.scan().splits(Optional.empty(), ByteSize.megabytes(1024));
    return origin;
  }

  private static Origin ofTable(TableAddress address, @Nullable String asOf, RowType declared) {
    SplitScan.Pin pin = SplitScan.pin(address.tarn(), address.table(), Optional.ofNullable(asOf));
    DeclaredColumns.check(address.table(), FlinkTypes.toTarn(declared), pin.schema());
    return new Origin(address, asOf, pin, Map.of());
  }

  /** The same with the version of this moment, as a query may be built long before it is run. */
  Origin renewed(RowType read) {
    if (!input.isEmpty()) {
      return this;
    }
    // REPLACE TABLE has given the name to an empty table by now, also if its query reads that name.
    return address.open().location().path().equals(pin.folder())
        ? ofTable(address, asOf, read)
        : new Origin(address.withPath(pin.folder()), asOf, pin, input);
  }

  private static void refuse(Map<String, String> options, Predicate<String> wrong, String why) {
    for (String key : options.keySet()) {
      if (wrong.test(key)) {
        throw new TarnException(
            ErrorCode.INVALID_USAGE, "the option '" + key + "' " + why + ". Leave it out.");
      }
    }
  }

  SplitScan scan() {
    return input.isEmpty()
        ? SplitScan.ofTable(address.tarn(), address.table(), pin)
        : SplitScan.ofFiles(
            address.tarn(),
            address.table(),
            SourceOptions.reading(Configuration.fromMap(input)),
            pin.schema());
  }
}
