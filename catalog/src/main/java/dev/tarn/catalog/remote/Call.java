package dev.tarn.catalog.remote;

import java.util.Locale;

/** The calls of a remote catalog. Each is one POST, and one transaction. */
public enum Call {
  WAREHOUSE,
  FIND,
  LOAD,
  LIST,
  NAMES,
  CHANGES,
  CREATE,
  ALTER,
  DROP,
  PURGE,
  COMMIT;

  public static final String PREFIX = "/tarn/v1";

  public String path() {
    return PREFIX + "/" + name().toLowerCase(Locale.ROOT);
  }

  public boolean onlyReads() {
    return switch (this) {
      case WAREHOUSE, FIND, LOAD, LIST, NAMES, CHANGES -> true;
      case CREATE, ALTER, DROP, PURGE, COMMIT -> false;
    };
  }
}
