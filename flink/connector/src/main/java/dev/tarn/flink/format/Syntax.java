package dev.tarn.flink.format;

import dev.tarn.schema.Names;

/** How a message writes its row. */
enum Syntax {
  JSON,
  CSV,
  DEBEZIUM_JSON;

  /** The word that Flink compares an option with. */
  @Override
  public String toString() {
    return Names.fold(name());
  }
}
