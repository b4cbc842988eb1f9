package dev.tarn.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.Limitation;
import dev.tarn.format.Limitation.Blocks;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import io.delta.kernel.internal.actions.Protocol;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds what a table uses that Tarn cannot work through. */
final class Limitations {
  /** The features that Tarn honours, or that bind only through a property or column named below. */
  private static final Set<String> KNOWN_FEATURES =
      Set.of(
          "allowColumnDefaults",
          "appendOnly",
          "changeDataFeed",
          "checkConstraints",
          "checkpointProtection",
          "clustering",
          "collations",
          "collations-preview",
          "columnMapping",
          "deletionVectors",
          "domainMetadata",
          "generatedColumns",
          "icebergCompatV2",
          "identityColumns",
          "inCommitTimestamp",
          "invariants",
          "rowTracking",
          "timestampNtz",
          "typeWidening",
          "typeWidening-preview",
          "v2Checkpoint",
          "vacuumProtocolCheck",
          "variantShredding",
          "variantShredding-preview",
          "variantType",
          "variantType-preview");

  /** By the field metadata that shows them: rules that a new row would have to obey. */
  private static final Map<String, String> COLUMN_RULES =
      new TreeMap<>(
          Map.of(
              "delta.invariants", "column invariants",
              "delta.generationExpression", "generated columns",
              "delta.identity.start", "identity columns",
              "__CHAR_VARCHAR_TYPE_STRING", "char or varchar length limits",
              "__COLLATIONS", "collations"));

  private static final Map<String, Limitation> SWITCHES =
      new TreeMap<>(
          Map.of(
              Settings.APPEND_ONLY,
              new Limitation("the append-only setting", Blocks.REMOVING_ROWS),
              "delta.rowTrackingSuspended",
              new Limitation("suspended row tracking", Blocks.WRITING),
              "delta.enableIcebergCompatV1",
              new Limitation("Iceberg compatibility", Blocks.WRITING),
              "delta.enableIcebergCompatV2",
              new Limitation("Iceberg compatibility", Blocks.WRITING)));

  private final Set<Limitation> found = new LinkedHashSet<>();

  private Limitations() {}

  static List<Limitation> of(TableState state, TableDefinition definition) {
    Limitations limitations = new Limitations();
    limitations.inProtocol(state.protocol());
    limitations.inProperties(state.properties());
    limitations.inColumns(state, definition);
    limitations.add(
        RowTracking.isOn(state) && RowTracking.lineage(state).isEmpty(),
        "row tracking without columns for the ids",
        Blocks.REMOVING_FILES);
    return List.copyOf(limitations.found);
  }

  private void add(boolean present, String feature, Blocks blocks) {
    if (present) {
      found.add(new Limitation(feature, blocks));
    }
  }

  private void inProtocol(Protocol protocol) {
    int reader = protocol.getMinReaderVersion();
    int writer = protocol.getMinWriterVersion();
    add(reader > 3, "reader protocol version " + reader, Blocks.READING);
    add(writer > 7, "writer protocol version " + writer, Blocks.WRITING);
    for (String feature : new TreeSet<>(protocol.getReaderAndWriterFeatures())) {
      add(
          !KNOWN_FEATURES.contains(feature),
          "the table feature " + feature,
          protocol.getReaderFeatures().contains(feature) ? Blocks.READING : Blocks.WRITING);
    }
  }

  private void inProperties(Map<String, String> properties) {
    SWITCHES.forEach(
        (name, limit) -> add(Settings.isOn(properties, name), limit.feature(), limit.blocks()));
    add(
        properties.keySet().stream()
            .anyMatch(name -> Names.fold(name).startsWith("delta.constraints.")),
        "CHECK constraints",
        Blocks.CHANGING_ROWS);
    add(
        !properties.getOrDefault("delta.universalFormat.enabledFormats", "").isBlank(),
        "UniForm",
        Blocks.WRITING);
    add(
        Settings.isOn(properties, "delta.compatibility.symlinkFormatManifest.enabled"),
        "symlink manifests",
        Blocks.WRITING);
  }

  private void inColumns(TableState state, TableDefinition definition) {
    Schema schema = definition.schema();
    SchemaReader.flatten(schema.fields())
        .map(Field::type)
        .filter(DataType.Foreign.class::isInstance)
        .forEach(type -> add(true, "the column type " + type, Blocks.READING));
    // Only a name that a Delta writer made up is sure to be the one in every file.
    add(
        Settings.mapping(state.properties()) == Settings.Mapping.ID
            && !state.matchesById(schema)
            && SchemaReader.flatten(schema.fields())
                .anyMatch(
                    field -> field.id() != Field.NO_ID && !field.storedName().startsWith("col-")),
        "column mapping by id in converted files, with lists, maps or row tracking",
        Blocks.READING);
    JsonNode json = state.schemaJson();
    add(
        ColumnDefaults.of(json, schema).computed(),
        "computed column defaults",
        Blocks.CHANGING_ROWS);
    COLUMN_RULES.forEach(
        (key, feature) -> add(json.findValue(key) != null, feature, Blocks.CHANGING_ROWS));
    add(
        definition.layout().partitionKey().stream()
            .anyMatch(column -> schema.field(column).type() == DataType.Primitive.BINARY),
        "a binary partition column",
        Blocks.CHANGING_ROWS);
    add(
        state.clustering().stream().anyMatch(path -> path.size() > 1),
        "clustering by a field inside a struct",
        Blocks.WRITING);
  }
}
