package dev.tarn.iceberg;

import dev.tarn.core.TarnException;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableProperties;

/** What an Iceberg table cannot be given, beyond the layout rules. */
final class DefinitionRules {
  private record Rule(String keys, String values, String fix) {
    boolean refuses(String key, String value) {
      return key.matches(keys) && !value.toLowerCase(Locale.ROOT).matches(values);
    }
  }

  private static final String NOTHING = "(?!)";

  // A value that Iceberg cannot parse would fail every later commit, of any engine.
  private static final List<Rule> RULES =
      List.of(
          new Rule("format-version", "2|3", "Use 2 or 3."),
          new Rule("write\\.format\\.default", "parquet", "Tarn works with Parquet. Leave it out."),
          new Rule(
              "tarn\\..*",
              NOTHING,
              "Tarn keeps this itself. Use the layout flags, --key and --event-time."),
          new Rule(
              "write\\.(data|metadata|folder-storage|object-storage)\\.path|write\\.location-provider\\.impl",
              NOTHING,
              "Tarn keeps all files in the table's folder. Leave it out."),
          new Rule(
              "schema\\.name-mapping\\.default",
              NOTHING,
              "It decides what imported files hold. Set it with the engine that imports them."),
          new Rule(
              "encryption\\..*", NOTHING, "Tarn could not read the table any more. Leave it out."),
          new Rule("write\\.distribution-mode", "none|hash|range", "Use none, hash or range."),
          new Rule("write\\.metadata\\.compression-codec", "none|gzip", "Use none or gzip."),
          new Rule(
              "write\\.manifest\\.compression-codec",
              "uncompressed|gzip",
              "Use gzip or uncompressed."),
          new Rule(
              "write\\.metadata\\.metrics\\.(default|column\\..*)",
              "none|counts|full|truncate\\([1-9]\\d{0,8}\\)",
              "Use none, counts, full or a length such as truncate(32)."),
          new Rule(
              "(write|commit|read)\\.[a-z.-]*size-bytes|history\\.expire\\.[a-z-]*-ms",
              "[1-9]\\d{0,17}",
              "Use a whole number above 0, without a unit."),
          new Rule(
              "commit\\.(retry\\..*|manifest\\.min-count-to-merge)|history\\.expire\\.min-snapshots-to-keep|write\\.(metadata\\.(previous-versions-max|metrics\\.max-inferred-column-defaults)|summary\\.partition-limit|manifest\\.compression-level)",
              "\\d{1,9}",
              "Use a whole number."),
          new Rule(
              "(gc|commit\\.manifest-merge|write\\.metadata\\.delete-after-commit)\\.enabled",
              "true|false",
              "Use true or false."));

  private DefinitionRules() {}

  static List<String> faults(TableDefinition next, Optional<TableDefinition> before) {
    List<String> faults = new ArrayList<>();
    Map<String, String> given = Definitions.given(before, next);
    given.forEach((key, value) -> checkProperty(key, value, faults));
    if (!next.targetFileSize().equals(before.flatMap(TableDefinition::targetFileSize))
        && next.targetFileSize().isPresent()
        && given.containsKey(Definitions.FILE_SIZE)
        && !Definitions.fileSize(given).equals(next.targetFileSize())) {
      faults.add(
          "the property " + Definitions.FILE_SIZE + " contradicts --target-file-size. Give one.");
    }
    Set<String> known = before.map(Definitions::layoutColumns).orElse(Set.of());
    for (String column : Definitions.layoutColumns(next)) {
      String property = Definitions.metricsProperty(column);
      String mode = (known.contains(column) ? given : next.properties()).getOrDefault(property, "");
      if (mode.equalsIgnoreCase("none") || mode.equalsIgnoreCase("counts")) {
        faults.add(
            "the property %s=%s drops the bounds that the layout needs. Set it to full."
                .formatted(property, mode));
      }
    }
    for (PartitionField field : next.layout().partitions()) {
      if (field.isIdentity()
          && next.schema()
              .find(field.column())
              .filter(column -> column.type() instanceof DataType.Fixed)
              .isPresent()) {
        faults.add(
            "engines disagree on how partition values of type fixed are stored. Use bucket(16, "
                + Names.quote(field.column())
                + ").");
      }
    }
    before.ifPresent(
        table -> checkNewFields(table.schema().fields(), next.schema().fields(), faults));
    if (before.isEmpty() && faults.isEmpty()) {
      try {
        Evolution.first(next, "/");
      } catch (TarnException e) {
        faults.add(String.valueOf(e.getMessage()));
      }
    }
    return faults;
  }

  private static void checkProperty(String key, String value, List<String> faults) {
    if (TableProperties.RESERVED_PROPERTIES.contains(key)
        && !key.equals(TableProperties.FORMAT_VERSION)) {
      faults.add("Iceberg reserves the property " + key + ". Leave it out.");
    }
    for (Rule rule : RULES) {
      if (rule.refuses(key, value)) {
        faults.add("the property " + key + " cannot have this value. " + rule.fix());
      }
    }
  }

  private static void checkNewFields(List<Field> before, List<Field> next, List<String> faults) {
    for (int i = 0; i < next.size(); i++) {
      Field field = next.get(i);
      if (i < before.size()) {
        checkNewFields(before.get(i).type().children(), field.type().children(), faults);
      } else if (!field.nullable()) {
        faults.add(
            "the new column "
                + Names.quote(field.name())
                + " has no value in older files. Add it without 'not null'.");
      }
    }
  }
}
