package dev.tarn.core;

/** Stable names for what went wrong. A retired code is never reused. */
public enum ErrorCode {
  INVALID_USAGE(Ending.REFUSED),
  INVALID_SCHEMA(Ending.REFUSED),
  INVALID_LAYOUT(Ending.REFUSED),
  INVALID_INPUT(Ending.REFUSED),
  INVALID_QUERY(Ending.REFUSED),
  SCHEMA_MISMATCH(Ending.REFUSED),
  LIMIT_EXCEEDED(Ending.REFUSED),
  TABLE_NOT_FOUND(Ending.REFUSED),
  BUCKET_NOT_FOUND(Ending.REFUSED),
  TABLE_EXISTS(Ending.REFUSED),
  METALAKE_NOT_FOUND(Ending.REFUSED),
  METALAKE_EXISTS(Ending.REFUSED),
  METALAKE_NOT_IN_USE(Ending.REFUSED),
  CATALOG_NOT_FOUND(Ending.REFUSED),
  CATALOG_EXISTS(Ending.REFUSED),
  CATALOG_NOT_IN_USE(Ending.REFUSED),
  SCHEMA_NOT_FOUND(Ending.REFUSED),
  SCHEMA_EXISTS(Ending.REFUSED),
  IN_USE(Ending.REFUSED),
  NOT_EMPTY(Ending.REFUSED),
  CURSOR_EXPIRED(Ending.REFUSED),
  CATALOG_UNAVAILABLE(Ending.FAILED),
  VERSION_NOT_FOUND(Ending.REFUSED),
  UNSUPPORTED(Ending.REFUSED),
  TABLE_DAMAGED(Ending.FAILED),
  DISK_FULL(Ending.FAILED),
  OUT_OF_MEMORY(Ending.FAILED),
  STORAGE_FAILED(Ending.FAILED),
  ACCESS_DENIED(Ending.FAILED),
  STORE_UNREACHABLE(Ending.FAILED),
  CLUSTER_UNREACHABLE(Ending.REFUSED),
  JOB_FAILED(Ending.FAILED),
  MAINTENANCE_FAILED(Ending.FAILED),
  INTERNAL(Ending.FAILED),
  CONFLICT(Ending.CONFLICT),
  COMMIT_UNKNOWN(Ending.UNKNOWN);

  /** What an error says about the table. */
  public enum Ending {
    /** The work broke off; the table is as its last commit left it. */
    FAILED,
    /** The request was turned down; nothing changed. */
    REFUSED,
    /** Another writer got in first; nothing changed. */
    CONFLICT,
    /** The commit may or may not have landed. */
    UNKNOWN
  }

  private final Ending ending;

  ErrorCode(Ending ending) {
    this.ending = ending;
  }

  public Ending ending() {
    return ending;
  }
}
