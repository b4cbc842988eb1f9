package dev.tarn.catalog;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Names;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A full name: metalake, catalog, schema and table, or the start of that. Parts are compared
 * exactly, and hold 1 to 255 characters of any kind but NUL.
 */
public record Name(List<String> parts) implements Serializable {
  public static final int MAX_LENGTH = 255;
  public static final Name ROOT = of();

  /** Where names go that give no metalake and catalog. */
  public static final Name DEFAULT_CATALOG = of("default", "default");

  private static final Pattern PART = Pattern.compile("(?:((?:`[^`]*+`)++)|([^/.:`]++))\\.");

  public Name {
    parts = List.copyOf(parts);
    if (parts.size() > Level.TABLE.ordinal()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "a name has at most four parts: metalake.catalog.schema.table. For a folder with dots in its name, start with ./");
    }
    for (String part : parts) {
      if (part.isEmpty() || part.length() > MAX_LENGTH) {
        throw new TarnException(
            ErrorCode.INVALID_USAGE,
            "each part of a name needs 1 to "
                + MAX_LENGTH
                + " characters, and one has "
                + part.length()
                + ". Choose another name.");
      }
      Texts.check("a name", part, MAX_LENGTH);
    }
  }

  public static Name of(String... parts) {
    return new Name(List.of(parts));
  }

  /**
   * Reads what {@link #toString} and {@link #brief} write. A missing metalake and catalog are the
   * default ones.
   */
  public static Name parse(String text, Level level) {
    return parse(text, level, DEFAULT_CATALOG);
  }

  /** Reads a name of the same level, whose missing first parts are those of this one. */
  public Name sibling(String text) {
    return parse(text, level(), this);
  }

  private static Name parse(String text, Level level, Name defaults) {
    List<String> given = new ArrayList<>();
    Matcher part = PART.matcher(text + ".");
    while (part.lookingAt()) {
      String quoted = part.group(1);
      given.add(
          quoted == null
              ? part.group(2)
              : quoted.substring(1, quoted.length() - 1).replace("``", "`"));
      part.region(part.end(), part.regionEnd());
    }
    int missing = level.ordinal() - given.size();
    if (part.regionStart() < part.regionEnd() || missing < 0 || missing > defaults.parts.size()) {
      String form =
          switch (level) {
            case ROOT, METALAKE -> "metalake";
            case CATALOG -> "[metalake.]catalog";
            case SCHEMA -> "[[metalake.]catalog.]schema";
            case TABLE -> "[[metalake.]catalog.]schema.table";
          };
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "that is not the name of a "
              + level.id()
              + ". Write "
              + form
              + ", with backticks around a part that holds . / or :");
    }
    given.addAll(0, defaults.parts.subList(0, missing));
    return new Name(given);
  }

  public Level level() {
    return Level.values()[parts.size()];
  }

  public String last() {
    return parts.get(parts.size() - 1);
  }

  public Name parent() {
    return new Name(parts.subList(0, parts.size() - 1));
  }

  /** This name, cut off below a level that it reaches. */
  public Name upTo(Level level) {
    return new Name(parts.subList(0, level.ordinal()));
  }

  public Name child(String name) {
    List<String> longer = new ArrayList<>(parts);
    longer.add(name);
    return new Name(longer);
  }

  /** As {@link #toString}, without the default metalake and catalog in front. */
  public String brief() {
    int skip = 0;
    while (skip < Math.min(parts.size() - 1, DEFAULT_CATALOG.parts.size())
        && parts.get(skip).equals(DEFAULT_CATALOG.parts.get(skip))) {
      skip++;
    }
    return new Name(parts.subList(skip, parts.size())).toString();
  }

  /** The parts with dots between; one that holds a dot or the like is in backticks. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(".");
    for (String part : parts) {
      boolean plain = part.chars().noneMatch(c -> ".`/:".indexOf(c) >= 0);
      text.add(plain ? part : Names.backticked(part));
    }
    return text.toString();
  }
}
