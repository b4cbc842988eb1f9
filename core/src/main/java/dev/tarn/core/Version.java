package dev.tarn.core;

import java.io.Serializable;

/** Names one commit: an Iceberg snapshot id, a Delta version or a Hudi instant time. */
public record Version(String id) implements Serializable {
  public static Version of(long id) {
    return new Version(Long.toString(id));
  }

  @Override
  public String toString() {
    return id;
  }
}
