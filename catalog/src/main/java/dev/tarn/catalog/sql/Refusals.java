package dev.tarn.catalog.sql;

import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.util.stream.Stream;

/** The catalog's refusals, in one voice. */
final class Refusals {
  private Refusals() {}

  static TarnException notFound(Name name) {
    return new TarnException(
        name.level().notFound(),
        "there is no " + title(name) + ". See what there is with 'tarn catalog list'.");
  }

  static TarnException exists(Name name) {
    return new TarnException(
        name.level().exists(), "the " + title(name) + " exists already. Choose another name.");
  }

  static TarnException conflict(Name name) {
    return new TarnException(
        ErrorCode.CONFLICT,
        "another writer has changed the "
            + title(name)
            + ". Nothing was changed; read it again and retry.");
  }

  static TarnException notInUse(Name name) {
    return new TarnException(
        name.level() == Level.METALAKE
            ? ErrorCode.METALAKE_NOT_IN_USE
            : ErrorCode.CATALOG_NOT_IN_USE,
        "the " + title(name) + " is not in use. Enable it first.");
  }

  static TarnException inUse(Name name) {
    return new TarnException(
        ErrorCode.IN_USE,
        "the " + title(name) + " is in use. Disable it first, or force the drop.");
  }

  static TarnException notEmpty(Name name) {
    return new TarnException(
        ErrorCode.NOT_EMPTY,
        "the " + title(name) + " is not empty. Drop what it holds first, or cascade the drop.");
  }

  static TarnException invalid(String message) {
    return new TarnException(ErrorCode.INVALID_USAGE, message);
  }

  static boolean isNotFound(TarnException e) {
    return Stream.of(Level.METALAKE, Level.CATALOG, Level.SCHEMA, Level.TABLE)
        .anyMatch(level -> level.notFound() == e.code());
  }

  static String title(Name name) {
    return name.level().id() + " " + name.brief();
  }
}
