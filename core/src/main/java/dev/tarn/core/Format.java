package dev.tarn.core;

import java.util.Locale;

/** A table format. */
public enum Format {
  ICEBERG("Iceberg"),
  DELTA("Delta"),
  HUDI("Hudi");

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
