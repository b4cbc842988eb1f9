package dev.tarn.layout;

import dev.tarn.core.ByteSize;
import dev.tarn.schema.Schema;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * All that a table stores about itself, apart from its rows.
 *
 * @param key the columns that identify a row; empty when there is no key
 * @param eventTime the column whose newest value wins an upsert
 * @param targetFileSize empty when the table stores none
 * @param properties the format's own properties, in key order
 */
public record TableDefinition(
    Schema schema,
    Layout layout,
    List<String> key,
    Optional<String> eventTime,
    Optional<ByteSize> targetFileSize,
    Map<String, String> properties) {
  public static final ByteSize DEFAULT_FILE_SIZE = ByteSize.megabytes(128);

  public TableDefinition {
    key = List.copyOf(key);
    properties = Collections.unmodifiableMap(new TreeMap<>(properties));
  }

  public static TableDefinition of(Schema schema) {
    return new TableDefinition(
        schema, Layout.NONE, List.of(), Optional.empty(), Optional.empty(), Map.of());
  }

  public ByteSize fileSize() {
    return targetFileSize.orElse(DEFAULT_FILE_SIZE);
  }

  public TableDefinition withSchema(Schema other) {
    return new TableDefinition(other, layout, key, eventTime, targetFileSize, properties);
  }

  public TableDefinition withLayout(Layout other) {
    return new TableDefinition(schema, other, key, eventTime, targetFileSize, properties);
  }

  public TableDefinition withKey(List<String> columns) {
    return new TableDefinition(schema, layout, columns, eventTime, targetFileSize, properties);
  }

  public TableDefinition withEventTime(Optional<String> column) {
    return new TableDefinition(schema, layout, key, column, targetFileSize, properties);
  }

  public TableDefinition withTargetFileSize(Optional<ByteSize> size) {
    return new TableDefinition(schema, layout, key, eventTime, size, properties);
  }

  public TableDefinition withProperties(Map<String, String> other) {
    return new TableDefinition(schema, layout, key, eventTime, targetFileSize, other);
  }
}
