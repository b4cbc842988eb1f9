package dev.tarn.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The data file and the deletion vector that an action names.
 *
 * @param logged the file's path as the log spells it
 * @param place empty when that path leaves the table's kind of store, and so is never followed
 */
record FileKey(String logged, Optional<Location> place, Optional<DeletionVectorDescriptor> vector) {
  private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/");

  /** The key of an add, remove or cdc action. */
  static FileKey of(Location table, Action action) {
    Row row = action.row();
    int vector = row.getSchema().indexOf("deletionVector");
    String logged = action.text("path");
    return new FileKey(
        logged,
        resolve(table, logged),
        vector < 0 || row.isNullAt(vector)
            ? Optional.empty()
            : Optional.of(DeletionVectorDescriptor.fromRow(row.getStruct(vector))));
  }

  private static Optional<Location> resolve(Location table, String logged) {
    String path =
        logged.indexOf('%') < 0 ? logged : URLDecoder.decode(logged.replace("+", "%2B"), UTF_8);
    if (logged.startsWith("//")) {
      return logged.startsWith("///") ? resolve(table, logged.substring(2)) : Optional.empty();
    } else if (logged.startsWith("/")) {
      String root = table.path().substring(0, table.path().length() - table.key().length());
      return Optional.of(new Location(root + path));
    } else if (logged.indexOf(':') < 0 || !SCHEME.matcher(logged).lookingAt()) {
      return Optional.of(table.resolve(path));
    }
    try {
      // A shallow clone may be in another bucket than the files that it lists.
      return Optional.of(Location.parse(path))
          .filter(
              file ->
                  file.sharesStoreWith(table)
                      || (file.scheme() == Location.Scheme.S3 && table.scheme() == file.scheme()));
    } catch (TarnException e) {
      return Optional.empty();
    }
  }

  /** The part that the protocol matches adds and removes by. */
  List<String> id() {
    return List.of(
        place.map(Location::canonical).orElse(logged),
        vector.map(DeletionVectorDescriptor::getUniqueId).orElse(""));
  }

  Location location(Location table) {
    return place.orElseThrow(() -> elsewhere(table));
  }

  /** Empty unless there is a vector in a file of its own. */
  Optional<Location> vectorFile(Location table) {
    return vector
        .filter(DeletionVectorDescriptor::isOnDisk)
        .map(
            found -> {
              String text = found.getPathOrInlineDv();
              if (found.getStorageType().equals(DeletionVectorDescriptor.PATH_DV_MARKER)) {
                return resolve(table, text).orElseThrow(() -> elsewhere(table));
              }
              int id = text.length() - Base85Codec.ENCODED_UUID_LENGTH;
              return table.resolve(
                  "%s/deletion_vector_%s.bin"
                      .formatted(
                          text.substring(0, id), Base85Codec.decodeUUID(text.substring(id))));
            });
  }

  /** The data file and its deletion vector's file. */
  List<Location> files(Location table) {
    return Stream.concat(Stream.of(location(table)), vectorFile(table).stream()).toList();
  }

  private static TarnException elsewhere(Location table) {
    // The address itself is left out, as it may hold credentials.
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        "the log of "
            + table
            + " names files in another store, which Tarn does not follow. Open the table by the address that its writers use.");
  }
}
