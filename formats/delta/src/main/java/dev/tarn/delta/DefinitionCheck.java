package dev.tarn.delta;

import dev.tarn.core.ByteSize;
import dev.tarn.format.TarnProperties;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import io.delta.kernel.internal.util.IntervalParserUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what Delta, or Tarn in a Delta table, cannot honour in a definition. */
final class DefinitionCheck {
  private record Rule(String expected, Predicate<String> accepts) {
    static Rule matching(String expected, String pattern) {
      return new Rule(expected, value -> value.matches(pattern));
    }
  }

  private static final Rule FLAG = Rule.matching("true or false", "(?i)true|false");
  private static final Rule INTERVAL =
      new Rule("a time such as 'interval 7 days'", value -> isInterval(value));

  /** The properties under {@code delta.} that may be set. */
  private static final Map<String, Rule> RULES =
      Map.ofEntries(
          Map.entry(Settings.APPEND_ONLY, FLAG),
          Map.entry(Settings.CHANGE_DATA_FEED, FLAG),
          Map.entry(Settings.DELETION_VECTORS, FLAG),
          Map.entry(Settings.TYPE_WIDENING, FLAG),
          Map.entry(Settings.IN_COMMIT_TIMESTAMPS, Rule.matching("true", "true")),
          Map.entry(Settings.MAPPING_MODE, Rule.matching("none, name or id", "none|name|id")),
          Map.entry(
              Settings.INDEXED_COLUMNS, Rule.matching("a count, or -1 for all", "-1|\\d{1,9}")),
          Map.entry(Settings.STATS_COLUMNS, Rule.matching("column names", "(?s).+")),
          Map.entry(Settings.CHECKPOINT_INTERVAL, Rule.matching("a count from 1", "[1-9]\\d{0,8}")),
          Map.entry(
              Settings.TARGET_FILE_SIZE,
              new Rule("a size such as 128mb", value -> Settings.size(value).isPresent())),
          Map.entry("delta.enableExpiredLogCleanup", FLAG),
          Map.entry("delta.logRetentionDuration", INTERVAL),
          Map.entry("delta.deletedFileRetentionDuration", INTERVAL),
          Map.entry("delta.setTransactionRetentionDuration", INTERVAL));

  private static final List<String> CHANGE_FEED_COLUMNS =
      List.of("_change_type", "_commit_version", "_commit_timestamp");

  private final TableDefinition table;
  private final Optional<TableDefinition> before;
  private final List<String> faults = new ArrayList<>();

  private DefinitionCheck(TableDefinition table, Optional<TableDefinition> before) {
    this.table = table;
    this.before = before;
  }

  static List<String> faults(TableDefinition table, Optional<TableDefinition> before) {
    DefinitionCheck check = new DefinitionCheck(table, before);
    check.partitions();
    check.clustering();
    check.columns();
    table
        .properties()
        .keySet()
        .forEach(name -> check.changed(name).ifPresent(value -> check.property(name, value)));
    check.changed(Settings.MAPPING_MODE).ifPresent(check::mapping);
    check.changed(Settings.STATS_COLUMNS).ifPresent(check::statsColumns);
    check.changed(Settings.TARGET_FILE_SIZE).flatMap(Settings::size).ifPresent(check::fileSize);
    return check.faults;
  }

  /** A property's value if it is new. What another engine has set is not judged. */
  private Optional<String> changed(String name) {
    return Optional.ofNullable(table.properties().get(name))
        .filter(value -> before.isEmpty() || !value.equals(before.get().properties().get(name)));
  }

  private Stream<Field> fields(List<String> columns) {
    return columns.stream().flatMap(column -> table.schema().find(column).stream());
  }

  private void partitions() {
    List<String> columns = table.layout().partitionKey();
    if (before.isPresent()) {
      if (!columns.equals(before.get().layout().partitionKey())) {
        faults.add(
            "Delta cannot change a table's partition columns. Load the rows into a new table.");
      }
      return;
    }
    fields(columns)
        .filter(field -> !field.type().isScalar() || field.type() == Primitive.BINARY)
        .forEach(
            field ->
                faults.add(
                    "Delta cannot partition by "
                        + field
                        + ". Use a column that is neither binary nor nested."));
    if (!columns.isEmpty() && IndexedColumns.dataColumns(table).isEmpty()) {
      faults.add("Delta cannot partition by every column. Leave one out of --partition-key.");
    }
  }

  private void clustering() {
    fields(table.layout().clusteredBy())
        .filter(
            field ->
                !field.type().isScalar()
                    || field.type() == Primitive.BINARY
                    || field.type() == Primitive.BOOLEAN)
        .forEach(
            field ->
                faults.add(
                    "Delta cannot cluster by "
                        + field
                        + ", as readers skip no files on that type. Use a number, string, date or timestamp column."));
  }

  private void columns() {
    Set<String> unenforceable = requiredInCollections(table.schema());
    before.ifPresent(old -> unenforceable.removeAll(requiredInCollections(old.schema())));
    for (String name : unenforceable) {
      faults.add(
          "Delta cannot enforce 'not null' on "
              + Names.quote(name)
              + ", a field inside a list or map. Make it nullable.");
    }
    if (Settings.isOn(table.properties(), Settings.CHANGE_DATA_FEED)) {
      fields(CHANGE_FEED_COLUMNS)
          .forEach(
              field ->
                  faults.add(
                      "a change data feed reserves the column name "
                          + field.name()
                          + ". Rename the column, or leave "
                          + Settings.CHANGE_DATA_FEED
                          + " off."));
    }
  }

  private static Set<String> requiredInCollections(Schema schema) {
    return SchemaReader.flatten(schema.fields())
        .filter(field -> !(field.type() instanceof DataType.Struct))
        .flatMap(field -> SchemaReader.flatten(field.type().children()))
        .filter(field -> field.type() instanceof DataType.Struct)
        .flatMap(field -> field.type().children().stream())
        .filter(field -> !field.nullable())
        .map(Field::name)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private void property(String name, String value) {
    Rule rule = RULES.get(name);
    if (TableState.OWN_PROPERTIES.contains(name)) {
      faults.add(
          "Tarn sets "
              + name
              + " itself. Use --"
              + name.substring(TarnProperties.PREFIX.length())
              + ".");
    } else if (rule == null && Names.fold(name).startsWith("delta.")) {
      faults.add(
          "Tarn cannot honour the property "
              + name
              + ". Leave it out; the Delta properties that can be set are "
              + String.join(", ", new TreeSet<>(RULES.keySet()))
              + ".");
    } else if (rule != null && !rule.accepts().test(value)) {
      faults.add(name + " cannot be '" + value + "'. Give it " + rule.expected() + ".");
    }
  }

  private void mapping(String mode) {
    if (before.isEmpty()) {
      Set<String> names = SchemaWriter.namesNeedingMapping(table.schema());
      if (mode.equals("none") && !names.isEmpty()) {
        faults.add(
            "the name "
                + Names.quote(names.iterator().next())
                + " needs column mapping. Leave out "
                + Settings.MAPPING_MODE
                + "=none, or rename the column.");
      }
      return;
    }
    String old = Names.fold(Settings.mapping(before.get().properties()).name());
    if (!mode.equals(old) && !(old.equals("none") && mode.equals("name"))) {
      faults.add(
          Settings.MAPPING_MODE
              + " cannot go from "
              + old
              + " to "
              + mode
              + " while the old files stay. Load the rows into a new table.");
    }
  }

  private void statsColumns(String named) {
    if (!IndexedColumns.allExist(table, named)) {
      faults.add(
          Settings.STATS_COLUMNS
              + " cannot be '"
              + named
              + "'. Name only columns that exist and are not partition columns.");
    }
  }

  private void fileSize(ByteSize property) {
    Optional<ByteSize> flag = table.targetFileSize();
    if (flag.isPresent()
        && !flag.equals(before.flatMap(TableDefinition::targetFileSize))
        && !flag.get().equals(property)) {
      faults.add(
          Settings.TARGET_FILE_SIZE
              + " ("
              + property
              + ") contradicts --target-file-size ("
              + flag.get()
              + "). Give only one of them.");
    }
  }

  private static boolean isInterval(String text) {
    try {
      return IntervalParserUtils.safeParseIntervalAsMillis(text) >= 0;
    } catch (IllegalArgumentException | ArithmeticException e) {
      return false;
    }
  }
}
