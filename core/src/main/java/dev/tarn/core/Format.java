package dev.tarn.core;

import java.util.Locale;

/** A table format. */
public enum Format {
  ICEBERG("Iceberg"),
  DELTA("Delta"),
  HUDI("Hudi");

  /** The format of a new table, unless another is asked for. */
  public static final Format DEFAULT = ICEBERG;

  private final String title;

  Format(String title) {
    this.title = title;
  }

  /** The name in flags and JSON. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The name in sentences. */
  public String title() {
    return title;
  }
}
