package dev.tarn.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tarn.core.ByteSize;
import dev.tarn.format.TarnProperties;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.actions.Format;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.data.DelegateRow;
import io.delta.kernel.internal.tablefeatures.TableFeature;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StringType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Works out the state that gives a table a definition. Kernel's builders cannot: they add no column
 * without column mapping, and do not turn it on together with a new column.
 */
final class Evolution {
  private Evolution() {}

  /** The state of a new table. */
  static TableState create(TableDefinition definition) {
    Row identity =
        Action.Kind.METADATA.row(
            Map.of(
                "id", RandomIds.next(),
                "format", new Format().toRow(),
                "createdTime", System.currentTimeMillis(),
                "partitionColumns",
                    VectorUtils.buildArrayValue(
                        definition.layout().partitionKey(), StringType.STRING)));
    Map<String, String> properties = properties(definition, Optional.empty());
    if (!SchemaWriter.namesNeedingMapping(definition.schema()).isEmpty()) {
      turnOnMapping(properties);
    }
    return state(new Protocol(1, 2), identity, MissingNode.getInstance(), definition, properties);
  }

  static TableState alter(TableState base, TableDefinition next) {
    TableDefinition before = base.definition();
    Map<String, String> properties = new HashMap<>(base.properties());
    properties.keySet().removeAll(TableState.OWN_PROPERTIES);
    properties.keySet().removeAll(before.properties().keySet());
    properties.putAll(properties(next, before.targetFileSize()));
    if (!SchemaWriter.namesNeedingMapping(before.schema())
        .containsAll(SchemaWriter.namesNeedingMapping(next.schema()))) {
      turnOnMapping(properties);
    }
    return state(base.protocol(), base.metadata().toRow(), base.schemaJson(), next, properties);
  }

  private static Map<String, String> properties(
      TableDefinition definition, Optional<ByteSize> sizeBefore) {
    Map<String, String> properties = new HashMap<>(definition.properties());
    TarnProperties.putNames(properties, TarnProperties.KEY, definition.key());
    TarnProperties.putWeights(properties, definition.layout());
    TarnProperties.putNames(
        properties, TarnProperties.EVENT_TIME, definition.eventTime().stream().toList());
    definition
        .targetFileSize()
        .ifPresent(
            size -> {
              String bytes = Long.toString(size.bytes());
              if (!properties.containsKey(Settings.TARGET_FILE_SIZE)) {
                properties.put(TarnProperties.TARGET_FILE_SIZE, bytes);
              } else if (!definition.targetFileSize().equals(sizeBefore)) {
                properties.put(Settings.TARGET_FILE_SIZE, bytes);
              }
            });
    return properties;
  }

  private static void turnOnMapping(Map<String, String> properties) {
    if (Settings.mapping(properties) == Settings.Mapping.NONE) {
      properties.put(Settings.MAPPING_MODE, "name");
    }
  }

  private static TableState state(
      Protocol protocol,
      Row identity,
      JsonNode previousSchema,
      TableDefinition definition,
      Map<String, String> properties) {
    Settings.Mapping mapping = Settings.mapping(properties);
    long lastId =
        previousSchema.findValues(SchemaReader.COLUMN_ID).stream()
            .mapToLong(JsonNode::asLong)
            .reduce(
                Long.parseLong(properties.getOrDefault(Settings.MAX_COLUMN_ID, "0")), Math::max);
    SchemaWriter writer = new SchemaWriter(mapping, lastId);
    JsonNode json = writer.struct(definition.schema().fields(), previousSchema);
    if (mapping != Settings.Mapping.NONE) {
      properties.put(Settings.MAX_COLUMN_ID, Long.toString(writer.lastId()));
    }
    IndexedColumns.reachClustering(definition, properties);
    Schema stored = SchemaReader.read(json, mapping);
    Row metadata =
        new DelegateRow(
            identity,
            Map.of(
                Metadata.FULL_SCHEMA.indexOf("schemaString"), Json.text(json),
                Metadata.FULL_SCHEMA.indexOf("configuration"),
                    VectorUtils.stringStringMapValue(properties)));
    return new TableState(
        upgraded(protocol, neededFeatures(protocol, definition, properties)),
        new Action(Action.Kind.METADATA, metadata).metadata(),
        definition.layout().clusteredBy().stream()
            .map(column -> List.of(stored.field(column).storedName()))
            .toList());
  }

  private static List<TableFeature> neededFeatures(
      Protocol protocol, TableDefinition definition, Map<String, String> properties) {
    List<Field> fields = SchemaReader.flatten(definition.schema().fields()).toList();
    Map<TableFeature, Boolean> needed =
        Map.of(
            TableFeatures.CLUSTERING_W_FEATURE,
            !definition.layout().clusteredBy().isEmpty(),
            TableFeatures.COLUMN_MAPPING_RW_FEATURE,
            Settings.mapping(properties) != Settings.Mapping.NONE,
            TableFeatures.TIMESTAMP_NTZ_RW_FEATURE,
            fields.stream().anyMatch(field -> field.type() == DataType.Primitive.TIMESTAMP),
            TableFeatures.APPEND_ONLY_W_FEATURE,
            Settings.isOn(properties, Settings.APPEND_ONLY),
            TableFeatures.CHANGE_DATA_FEED_W_FEATURE,
            Settings.isOn(properties, Settings.CHANGE_DATA_FEED),
            TableFeatures.DELETION_VECTORS_RW_FEATURE,
            Settings.isOn(properties, Settings.DELETION_VECTORS),
            TableFeatures.IN_COMMIT_TIMESTAMP_W_FEATURE,
            Settings.isOn(properties, Settings.IN_COMMIT_TIMESTAMPS),
            // Every Spark release that widens types knows the feature by its preview name.
            TableFeatures.TYPE_WIDENING_RW_PREVIEW_FEATURE,
            Settings.isOn(properties, Settings.TYPE_WIDENING)
                && !protocol.supportsFeature(TableFeatures.TYPE_WIDENING_RW_FEATURE));
    return needed.entrySet().stream()
        .filter(entry -> entry.getValue() && !protocol.supportsFeature(entry.getKey()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The lowest protocol that also has the features. */
  private static Protocol upgraded(Protocol protocol, List<TableFeature> features) {
    if (features.isEmpty()) {
      return protocol;
    }
    int reader = protocol.getMinReaderVersion();
    int writer = protocol.getMinWriterVersion();
    for (TableFeature feature : features) {
      reader = Math.max(reader, feature.minReaderVersion());
      writer = Math.max(writer, feature.minWriterVersion());
    }
    Protocol versions = new Protocol(reader, writer);
    return versions.supportsWriterFeatures()
        ? versions
            .withFeatures(protocol.getImplicitlyAndExplicitlySupportedFeatures())
            .withFeatures(features)
        : versions;
  }
}
