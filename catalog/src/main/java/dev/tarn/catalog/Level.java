package dev.tarn.catalog;

import dev.tarn.core.ErrorCode;
import java.util.Locale;

/** How deep a name is. The root has no name and holds the metalakes. */
public enum Level {
  ROOT(ErrorCode.INTERNAL, ErrorCode.INTERNAL),
  METALAKE(ErrorCode.METALAKE_NOT_FOUND, ErrorCode.METALAKE_EXISTS),
  CATALOG(ErrorCode.CATALOG_NOT_FOUND, ErrorCode.CATALOG_EXISTS),
  SCHEMA(ErrorCode.SCHEMA_NOT_FOUND, ErrorCode.SCHEMA_EXISTS),
  TABLE(ErrorCode.TABLE_NOT_FOUND, ErrorCode.TABLE_EXISTS);

  private final ErrorCode notFound;
  private final ErrorCode exists;

  Level(ErrorCode notFound, ErrorCode exists) {
    this.notFound = notFound;
    this.exists = exists;
  }

  /** The name in sentences and JSON. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  public ErrorCode notFound() {
    return notFound;
  }

  public ErrorCode exists() {
    return exists;
  }

  /** Whether entries of this level can be taken out of use. */
  public boolean hasSwitch() {
    return this == METALAKE || this == CATALOG;
  }
}
