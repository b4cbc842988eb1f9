package dev.tarn;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Tells catalog names from paths. A path loads no class of the catalog. */
final class Places {
  private static final String PART = "(?:(?:`[^`]*+`)++|[^/.:`]++)";
  private static final Pattern NAME = Pattern.compile(PART + "(?:\\." + PART + ")++");

  private final Tarn tarn;

  Places(Tarn tarn) {
    this.tarn = tarn;
  }

  /** The place of a table to read or change. A name must be in the catalog. */
  Place existing(String table) {
    return isName(table) ? new NamedTables(tarn).existing(table) : folder(table);
  }

  /** Runs work that makes the table if it is missing; again, if another writer names one first. */
  <T> T writing(String table, Function<Place, T> work) {
    return isName(table) ? new NamedTables(tarn).writing(table, work) : work.apply(folder(table));
  }

  boolean exists(String table) {
    return isName(table)
        ? new NamedTables(tarn).find(table).isPresent()
        : Formats.detect(tarn.storage(), tarn.storage().store().locate(table)).isPresent();
  }

  /** The table that an input stands for, if any. A file or folder wins over a name. */
  Optional<Handle> asInput(String text) {
    Place folder = folder(text);
    return isName(text)
            && !tarn.storage().exists(folder.location())
            && !text.matches(".*[*?\\[{].*")
        ? new NamedTables(tarn).find(text).flatMap(Place::open)
        : folder.open();
  }

  Place folder(String path) {
    if (path.isBlank()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the table's path is empty. Give a folder, such as lake/trips, or a name, such as sales.orders.");
    }
    return new Place.Folder(tarn.storage(), tarn.storage().store().locate(path));
  }

  private static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }
}
