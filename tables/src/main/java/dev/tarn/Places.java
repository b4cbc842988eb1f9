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
    if (!isName(table)) {
      return folder(table);
    }
    return listed(table)
        .<Place>map(IcebergCatalogs.Listed::required)
        .orElseGet(() -> new NamedTables(tarn).existing(table));
  }

  /** Runs work that makes the table if it is missing; again, if another writer names one first. */
  <T> T writing(String table, Function<Place, T> work) {
    if (!isName(table)) {
      return work.apply(folder(table));
    }
    return listed(table)
        .map(found -> work.apply(found.required()))
        .orElseGet(() -> new NamedTables(tarn).writing(table, work));
  }

  boolean exists(String table) {
    return isName(table)
        ? listed(table)
            .map(found -> found.open().isPresent())
            .orElseGet(() -> new NamedTables(tarn).find(table).isPresent())
        : Formats.detect(tarn.storage(), tarn.storage().store().locate(table)).isPresent();
  }

  /** The table that an input stands for, if any. A file or folder wins over a name. */
  Optional<Handle> asInput(String text) {
    Place folder = folder(text);
    return isName(text)
            && !tarn.storage().exists(folder.location())
            && !text.matches(".*[*?\\[{].*")
        ? listed(text)
            .map(Place::open)
            .orElseGet(() -> new NamedTables(tarn).find(text).flatMap(Place::open))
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

  private Optional<IcebergCatalogs.Listed> listed(String name) {
    return tarn.catalogSettings().iceberg().place(tarn, name);
  }

  private static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }
}
