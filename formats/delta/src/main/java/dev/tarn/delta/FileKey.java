package dev.tarn.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.Location;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The data file and the deletion vector that an action names.
 *
 * @param address unescaped; a local file has its absolute path, however the log spells it
 */
record FileKey(String address, Optional<DeletionVectorDescriptor> vector) {
  private static final Pattern ABSOLUTE = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*:)?/");
  private static final Pattern LOCAL = Pattern.compile("(file:)?(///|/(?!/))");

  /** The key of an add, remove or cdc action. */
  static FileKey of(Location table, Action action) {
    Row row = action.row();
    int vector = row.getSchema().indexOf("deletionVector");
    return new FileKey(
        address(table, action.text("path")),
        vector < 0 || row.isNullAt(vector)
            ? Optional.empty()
            : Optional.of(DeletionVectorDescriptor.fromRow(row.getStruct(vector))));
  }

  private static String address(Location table, String logged) {
    String path = URLDecoder.decode(logged.replace("+", "%2B"), UTF_8);
    if (!ABSOLUTE.matcher(logged).lookingAt()) {
      return table.resolve(path).path();
    }
    return LOCAL.matcher(path).lookingAt() ? Location.parse(path).path() : path;
  }

  /** The part that the protocol matches adds and removes by. */
  List<String> id() {
    return List.of(address, vector.map(DeletionVectorDescriptor::getUniqueId).orElse(""));
  }

  /** Refuses a file that is not on the local disk. */
  Location location() {
    return Location.parse(address);
  }

  /** The data file and its deletion vector's file, as far as they are on the local disk. */
  List<Location> localFiles(Location table) {
    Stream<String> vectorFile =
        vector.filter(DeletionVectorDescriptor::isOnDisk).stream()
            .map(
                found ->
                    found.getStorageType().equals(DeletionVectorDescriptor.PATH_DV_MARKER)
                        ? address(table, found.getPathOrInlineDv())
                        : found.getAbsolutePath(table.path()));
    return Stream.concat(Stream.of(address), vectorFile)
        .filter(path -> path.startsWith("/"))
        .map(Location::new)
        .toList();
  }
}
