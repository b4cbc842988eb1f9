package dev.tarn.hudi;

import dev.tarn.format.TarnProperties;
import dev.tarn.layout.BucketIndex;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What Hudi, or Spark on a Hudi table, cannot honour in a definition. */
final class DefinitionRules {
  /** Properties that shape the table's files, which Tarn sets itself or cannot follow. */
  private static final Pattern STRUCTURAL =
      Pattern.compile(
          "tarn\\..*|hoodie\\.(table|timeline|bootstrap|record\\.merge|database|index\\.bucket)\\..*"
              + "|hoodie\\.(populate\\.meta\\.fields|base\\.file\\.format|compaction\\.payload\\.class"
              + "|write\\.table\\.version|write\\.record\\.merge\\.mode|archivelog\\.folder"
              + "|bucket\\.index\\.(hash\\.field|num\\.buckets|partition\\..*)"
              + "|datasource\\.write\\.(recordkey\\.field|partitionpath\\..*|precombine\\.field|keygenerator\\..*"
              + "|table\\..*|hive_style_partitioning|drop\\.partition\\.columns|slash\\..*|payload\\.class))");

  /** The structural properties that are the user's to choose, when the table is made. */
  private static final Set<String> CHOSEN_AT_CREATION =
      Set.of(
          TableConfig.TYPE,
          TableConfig.NAME,
          TableConfig.DATABASE,
          TableConfig.BUCKET_RULES,
          TableConfig.BUCKET_RULE_TYPE);

  private final TableDefinition definition;
  private final List<String> faults = new ArrayList<>();

  private DefinitionRules(TableDefinition definition) {
    this.definition = definition;
  }

  static List<String> faults(TableDefinition definition, Optional<TableDefinition> before) {
    DefinitionRules rules = new DefinitionRules(definition);
    for (Field column : definition.schema().fields()) {
      if (before.stream().noneMatch(old -> old.schema().fields().contains(column))) {
        rules.checkColumn(column);
      }
    }
    before.ifPresentOrElse(rules::checkChange, rules::checkNewTable);
    return rules.faults;
  }

  private void checkColumn(Field column) {
    if (Names.fold(column.name()).startsWith(AvroSchemas.RESERVED_PREFIX)) {
      faults.add(
          "Hudi reserves names that start with _hoodie_. Rename or drop the column "
              + column.name()
              + ".");
    }
    checkField(column.name(), column);
  }

  private void checkField(String column, Field field) {
    String legal = HudiFormat.avroName(field.name());
    if (!legal.equals(field.name())) {
      faults.add(
          "Hudi cannot store the name " + Names.quote(field.name()) + ". Call it " + legal + ".");
    }
    if (field.type() instanceof DataType.MapOf map
        && map.key().type() != DataType.Primitive.STRING) {
      faults.add(
          "Hudi maps need string keys, and "
              + column
              + " has "
              + map
              + ". Cast the keys to string.");
    }
    if (field.type() instanceof DataType.Foreign) {
      faults.add(
          "Tarn cannot write the type " + field.type() + " of " + column + ". Cast it to another.");
    }
    field.type().children().forEach(child -> checkField(column, child));
  }

  private void checkNewTable() {
    for (String column : definition.key()) {
      typeOf(column)
          .filter(type -> !KeyGenerator.spells(type))
          .ifPresent(
              type ->
                  faults.add(
                      "a Hudi record key is text, and engines spell "
                          + type
                          + " in different ways. Leave "
                          + column
                          + " out of --key, or cast it to string."));
    }
    for (PartitionField field : definition.layout().partitions()) {
      typeOf(field.column())
          // Spark fails on any filter by a decimal partition.
          .filter(
              type ->
                  field.isIdentity()
                      && (!PartitionPaths.spells(type) || type instanceof DataType.Decimal))
          .ifPresent(
              type ->
                  faults.add(
                      "Spark would misread Hudi partitions of type "
                          + type
                          + ". Partition by another column than "
                          + field.column()
                          + (type.isTimestamp()
                              ? ", or by day(" + field.column() + ") with --event-time."
                              : ".")));
    }
    Optional<BucketIndex> buckets = definition.layout().bucketIndex();
    if (buckets.isPresent() && definition.key().isEmpty()) {
      faults.add("a bucket index hashes the record key. Add --key " + buckets.get().field() + ".");
    }
    if (buckets.isPresent() && buckets.get().buckets() > HudiBuckets.MAX_COUNT) {
      faults.add("Hudi allows " + HudiBuckets.MAX_COUNT + " buckets at most. Ask for fewer.");
    }
    Map<String, String> implied = new HashMap<>(NewTable.FIXED);
    implied.putAll(Definitions.implied(definition));
    definition
        .properties()
        .forEach((key, value) -> checkProperty(key, value, implied, CHOSEN_AT_CREATION));
    checkCreationChoices(new TableConfig(definition.properties()));
  }

  private void checkCreationChoices(TableConfig given) {
    if (!Set.of("", TableConfig.COPY_ON_WRITE, TableConfig.MERGE_ON_READ)
        .contains(given.get(TableConfig.TYPE).toUpperCase(Locale.ROOT))) {
      faults.add(
          TableConfig.TYPE
              + " cannot be "
              + given.get(TableConfig.TYPE)
              + ". Use COPY_ON_WRITE or MERGE_ON_READ.");
    }
    String name = given.values().get(TableConfig.NAME);
    if (name != null && !name.equals(NewTable.tableName(name))) {
      faults.add(
          TableConfig.NAME + " takes letters, digits and _. Use " + NewTable.tableName(name) + ".");
    }
    String rules = given.get(TableConfig.BUCKET_RULES);
    if (!rules.isEmpty()
        && (definition.layout().bucketIndex().isEmpty()
            || definition.layout().partitions().isEmpty())) {
      faults.add(
          TableConfig.BUCKET_RULES
              + " sets bucket counts by partition. Add --bucket-index and partitions.");
    }
    if (!rules.isEmpty() && !HudiBuckets.areRules(rules)) {
      faults.add(
          TableConfig.BUCKET_RULES
              + " cannot be read. Write it as REGEX,COUNT;REGEX,COUNT with counts from 1.");
    }
    if (!given.get(TableConfig.BUCKET_RULE_TYPE).isEmpty()
        && !given.is(TableConfig.BUCKET_RULE_TYPE, "regex")) {
      faults.add(TableConfig.BUCKET_RULE_TYPE + " can only be regex. Remove the property.");
    }
  }

  private void checkChange(TableDefinition before) {
    if (!definition.key().equals(before.key())
        || !definition.eventTime().equals(before.eventTime())
        || !definition
            .layout()
            .withZorderBy(List.of())
            .equals(before.layout().withZorderBy(List.of()))) {
      faults.add(
          "a Hudi table keeps its key, event time, partitions and buckets. Load the rows into a new table.");
    }
    for (Field column : before.schema().fields()) {
      if (!column.type().isScalar()
          && typeOf(column.name()).filter(type -> changesLeaf(column.type(), type)).isPresent()) {
        faults.add(
            "Spark cannot read a Hudi table once a type inside "
                + column.name()
                + " is widened. Cast the input to "
                + column.type()
                + ".");
      }
    }
    Map<String, String> implied = Definitions.adjustable(definition);
    if (before.layout().bucketIndex().isPresent()) {
      implied.put(TableConfig.INDEX_TYPE, "BUCKET");
    }
    definition
        .properties()
        .forEach(
            (key, value) -> {
              if (!value.equals(before.properties().get(key))) {
                checkProperty(key, value, implied, Set.of());
              }
            });
  }

  private static boolean changesLeaf(DataType before, DataType after) {
    if (before.isScalar()) {
      return !before.equals(after);
    }
    return IntStream.range(0, Math.min(before.children().size(), after.children().size()))
        .anyMatch(
            i -> changesLeaf(before.children().get(i).type(), after.children().get(i).type()));
  }

  private void checkProperty(
      String key, String value, Map<String, String> implied, Set<String> chosen) {
    String setting = key + "=" + value;
    TableConfig alone = new TableConfig(Map.of(key, value));
    if (implied.containsKey(key)) {
      if (!implied.get(key).equalsIgnoreCase(value)) {
        faults.add(
            "the property "
                + setting
                + " contradicts the table, which needs "
                + implied.get(key)
                + ". Remove the property.");
      }
    } else if (alone.is(TableConfig.INDEX_TYPE, "BUCKET")
        || key.equals(TableConfig.BUCKET_COUNT)
        || key.equals(TableConfig.BUCKET_FIELD)) {
      faults.add(
          "the property "
              + setting
              + " belongs to a bucket index, which is fixed when a table is made. Give --bucket-index then.");
    } else if (Definitions.followsCurve(alone)) {
      faults.add("the property " + setting + " belongs to a z-order. Give --zorder-by instead.");
    } else if (key.equals(TarnProperties.MERGE_FILE_GROUPS)) {
      if (!alone.is(key, "true") && !alone.is(key, "false")) {
        faults.add("the property " + key + " cannot be " + value + ". Use true or false.");
      }
    } else if (STRUCTURAL.matcher(key).matches() && !chosen.contains(key)) {
      faults.add(
          "the property "
              + key
              + " shapes the table's files, so Tarn does not change it. Remove the property.");
    } else if (alone.is("hoodie.metadata.enable", "false")
        || alone.is("hoodie.metadata.index.column.stats.enable", "false")) {
      faults.add(
          "Tarn keeps file lists and statistics in the metadata table. Remove the property "
              + setting
              + ".");
    } else if (alone.is(TableConfig.INDEX_TYPE, "BLOOM")
        || alone.is(TableConfig.INDEX_TYPE, "GLOBAL_BLOOM")) {
      faults.add(
          "Tarn's files have no selective key filters for "
              + setting
              + " to read. Use SIMPLE or GLOBAL_SIMPLE.");
    }
  }

  private Optional<DataType> typeOf(String column) {
    return definition.schema().find(column).map(Field::type);
  }
}
