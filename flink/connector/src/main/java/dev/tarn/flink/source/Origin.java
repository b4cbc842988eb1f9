package dev.tarn.flink.source;

import dev.tarn.SplitScan;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.flink.ConnectorOptions;
import dev.tarn.flink.FlinkTypes;
import dev.tarn.flink.TableAddress;
import dev.tarn.schema.Schema;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.types.logical.RowType;

/**
 * What a source reads, fixed when its job is planned.
 *
 * @param pin the version and its columns; for plain files, the declared columns
 * @param input the options that describe plain files; none for a table
 */
record Origin(TableAddress address, SplitScan.Pin pin, Map<String, String> input)
    implements Serializable {

  static Origin of(Map<String, String> given, RowType declared) {
    Configuration options = Configuration.fromMap(given);
    Schema columns = FlinkTypes.toTarn(declared);
    Optional<String> files = options.getOptional(SourceOptions.INPUT);
    if (files.isEmpty()) {
      refuse(given, key -> key.startsWith("input."), "is for 'input', not for a table");
      TableAddress address = TableAddress.of(options);
      SplitScan.Pin pin =
          SplitScan.pin(address.tarn(), address.table(), options.getOptional(SourceOptions.AS_OF));
      DeclaredColumns.check(address.table(), columns, pin.schema());
      return new Origin(address, pin, Map.of());
    }
    refuse(
        given, Set.of("path", "table", SourceOptions.AS_OF.key())::contains, "contradicts 'input'");
    TableAddress address = TableAddress.of(options.set(ConnectorOptions.PATH, files.get()));
    Map<String, String> input = new HashMap<>(given);
    input.keySet().removeIf(key -> !key.startsWith(SourceOptions.INPUT.key()));
    Origin origin = new Origin(address, new SplitScan.Pin(null, columns), input);
    // A wrong path is refused here, before a sink has made its table.
    origin.scan().splits(Optional.empty(), ByteSize.megabytes(1024));
    return origin;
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
