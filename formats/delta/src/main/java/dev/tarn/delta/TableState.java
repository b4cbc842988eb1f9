package dev.tarn.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.format.TarnProperties;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.util.VectorUtils;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * What the log says about a table, apart from its files and batches.
 *
 * @param clustering for each clustering column, the stored names that lead to it
 */
record TableState(Protocol protocol, Metadata metadata, List<List<String>> clustering) {
  static final String CLUSTERING_DOMAIN = "delta.clustering";

  /** The properties that a definition holds in parts of its own. */
  static final Set<String> OWN_PROPERTIES =
      Set.of(
          TarnProperties.KEY,
          TarnProperties.EVENT_TIME,
          TarnProperties.TARGET_FILE_SIZE,
          TarnProperties.COLUMN_WEIGHTS);

  /** Reads the configuration of the clustering domain. */
  static List<List<String>> parseClustering(String configuration) {
    return Json.parse(configuration)
        .path("clusteringColumns")
        .valueStream()
        .map(
            column ->
                column.isArray()
                    ? column.valueStream().map(JsonNode::asText).toList()
                    : List.of(column.asText()))
        .toList();
  }

  /** The configuration of the clustering domain. */
  String clusteringJson() {
    ObjectNode configuration = Json.object();
    ArrayNode columns = configuration.putArray("clusteringColumns");
    clustering.forEach(path -> columns.add(Json.array(path)));
    return Json.text(configuration.put("domainName", CLUSTERING_DOMAIN));
  }

  Map<String, String> properties() {
    return metadata.getConfiguration();
  }

  TableState withMoreProperties(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(properties());
    all.putAll(more);
    Action changed =
        new Action(Action.Kind.METADATA, metadata.toRow())
            .with(Map.of("configuration", VectorUtils.stringStringMapValue(all)));
    return new TableState(protocol, changed.metadata(), clustering);
  }

  /** Whether the protocol lists a feature by name. */
  boolean hasFeature(String feature) {
    return protocol.getReaderAndWriterFeatures().contains(feature);
  }

  boolean hasInCommitTimestamps() {
    return hasFeature("inCommitTimestamp")
        && Settings.isOn(properties(), Settings.IN_COMMIT_TIMESTAMPS);
  }

  /** The parts of lists and maps have no ids, nor have the columns that keep row ids. */
  boolean matchesById(Schema schema) {
    return Settings.mapping(properties()) == Settings.Mapping.ID
        && SchemaReader.hasAllIds(schema)
        && !RowTracking.isOn(this);
  }

  boolean hasChangeFeed() {
    return Settings.isOn(properties(), Settings.CHANGE_DATA_FEED);
  }

  boolean hasWidenedTypes() {
    return schemaJson().findValue("delta.typeChanges") != null;
  }

  JsonNode schemaJson() {
    return Json.parse(metadata.getSchemaString());
  }

  /** Compares the parts that Tarn changes; Kernel's equals would parse the schema again. */
  boolean hasMetadataOf(TableState other) {
    return metadata.getSchemaString().equals(other.metadata.getSchemaString())
        && properties().equals(other.properties());
  }

  TableDefinition definition() {
    Schema schema = SchemaReader.read(schemaJson(), Settings.mapping(properties()));
    List<String> partitionColumns = VectorUtils.toJavaList(metadata.getPartitionColumns());
    Map<String, String> shown = new HashMap<>(properties());
    shown.keySet().removeAll(OWN_PROPERTIES);
    List<String> clustered = clustering.stream().map(path -> shownName(schema, path)).toList();
    return new TableDefinition(
        schema,
        Layout.NONE
            .withPartitionKey(
                partitionColumns.stream().map(name -> schema.field(name).name()).toList())
            .withClusteredBy(clustered)
            .withWeights(TarnProperties.weights(properties(), clustered)),
        TarnProperties.names(properties(), TarnProperties.KEY),
        TarnProperties.names(properties(), TarnProperties.EVENT_TIME).stream().findFirst(),
        Settings.size(properties().get(Settings.TARGET_FILE_SIZE))
            .or(() -> Settings.size(properties().get(TarnProperties.TARGET_FILE_SIZE))),
        shown);
  }

  private static String shownName(Schema schema, List<String> storedPath) {
    StringJoiner shown = new StringJoiner(".");
    List<Field> fields = schema.fields();
    for (String stored : storedPath) {
      Field field =
          fields.stream()
              .filter(candidate -> candidate.storedName().equalsIgnoreCase(stored))
              .findFirst()
              .orElseThrow(
                  () -> new IllegalStateException("no clustering column is called " + stored));
      shown.add(field.name());
      fields = field.type().children();
    }
    return shown.toString();
  }
}
