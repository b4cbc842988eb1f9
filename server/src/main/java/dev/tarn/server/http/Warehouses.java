package dev.tarn.server.http;

import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Revision;
import dev.tarn.catalog.Warehouse;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import io.javalin.http.ForbiddenResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The folders below which clients may name locations. Everything else is refused with 403. */
public final class Warehouses {
  private static final Pattern ABSOLUTE = Pattern.compile("(?s)([a-zA-Z][a-zA-Z0-9+.-]*:)?/.*");

  /** Also as some library might unescape or split it. */
  private static final Pattern CLIMBS =
      Pattern.compile("(?i)(^|/|\\\\|%2f|%5c)(\\.|%2e){2}($|/|\\\\|%2f|%5c|[?#])|\\p{Cntrl}");

  private static final Pattern NAMES_LOCATION =
      Pattern.compile("(?i)(.*[._-])?(path|location|dir|directory|folder|warehouse)");

  /** A library would load the class that such a property names. */
  private static final Pattern NAMES_CODE = Pattern.compile("(?i)(.*[._-])?impl");

  private final List<Location> roots;

  /**
   * @param roots at least one; new tables go under the first
   */
  public Warehouses(List<Location> roots) {
    this.roots = List.copyOf(roots);
  }

  /** Where new tables go when the client names no location. */
  public Location first() {
    return roots.get(0);
  }

  /** Reads a client's location, which must lie strictly below a warehouse, links resolved. */
  public Location admit(String text) {
    return below(text).orElseThrow(() -> refusal("the location"));
  }

  /** Whether a location lies strictly below a warehouse, links resolved. */
  public boolean contains(Location location) {
    return Warehouse.real(location)
        .filter(real -> realRoots().anyMatch(root -> root.contains(real)))
        .isPresent();
  }

  private Stream<Location> realRoots() {
    return roots.stream().flatMap(root -> Warehouse.real(root).stream());
  }

  /** Purges a table, unless its folder is outside the warehouses or a link now leads it out. */
  public boolean purge(Catalog catalog, Name table, Optional<Revision> expected) {
    Optional<Entry> found = catalog.find(table);
    if (found
        .flatMap(entry -> entry.content().table())
        .filter(ref -> !contains(ref.location()))
        .isPresent()) {
      throw new ForbiddenResponse(
          "the server deletes nothing outside its warehouses. Drop " + table + " without purge.");
    }
    return found.isPresent() && catalog.purge(table, expected.or(() -> found.map(Entry::revision)));
  }

  /** As {@link #admitProperties}, for a catalog or schema, which may name a warehouse itself. */
  public void admitParentProperties(Map<String, String> properties) {
    Map<String, String> inside = new HashMap<>(properties);
    for (String name : List.of(Warehouse.CATALOG_PROPERTY, Warehouse.SCHEMA_PROPERTY)) {
      inside.computeIfPresent(
          name, (unused, folder) -> folder.isEmpty() ? folder : folder + "/table");
    }
    admitProperties(inside);
  }

  /** Refuses properties that send a table's files elsewhere, such as {@code write.data.path}. */
  public void admitProperties(Map<String, String> properties) {
    properties.forEach(
        (name, value) -> {
          if (NAMES_CODE.matcher(name).matches()) {
            throw new ForbiddenResponse(
                "the property " + name + " names code, which could write anywhere. Leave it out.");
          } else if (NAMES_LOCATION.matcher(name).matches()
              && namesPlace(name, value)
              && below(value).isEmpty()) {
            throw refusal("the property " + name);
          }
        });
  }

  /** A user's own {@code office.location=Berlin} is no place on a disk. */
  private static boolean namesPlace(String name, String value) {
    return Pattern.matches("(?i)(write|hoodie|delta)\\..*|location|path|warehouse", name)
        || ABSOLUTE.matcher(value).matches()
        || CLIMBS.matcher(value).find();
  }

  private Optional<Location> below(String text) {
    if (!ABSOLUTE.matcher(text).matches() || CLIMBS.matcher(text).find()) {
      return Optional.empty();
    }
    try {
      return Optional.of(Location.parse(text)).filter(this::contains);
    } catch (TarnException e) {
      return Optional.empty();
    }
  }

  /** The location itself is left out, as it may hold credentials. */
  private ForbiddenResponse refusal(String what) {
    return new ForbiddenResponse(
        what
            + " is not below one of the server's warehouses. Give an absolute location below "
            + String.join(" or ", roots.stream().map(Location::toString).toList())
            + ", without '..' or links that lead out.");
  }
}
