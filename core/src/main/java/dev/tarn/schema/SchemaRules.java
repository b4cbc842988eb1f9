package dev.tarn.schema;

import dev.tarn.core.Faults;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What every table's columns must satisfy, whatever its format. */
public final class SchemaRules {
  /** The engine's own working columns start with this. */
  public static final String RESERVED_PREFIX = "__tarn_";

  private SchemaRules() {}

  public static void check(Schema schema, Faults faults) {
    if (schema.fields().size() > Schema.MAX_COLUMNS) {
      faults.add("a table can have at most " + Schema.MAX_COLUMNS + " columns. Split it.");
    }
    check(schema.fields(), 0, faults);
  }

  private static void check(List<Field> fields, int depth, Faults faults) {
    if (depth > Schema.MAX_DEPTH) {
      faults.add("types nest more than " + Schema.MAX_DEPTH + " deep. Flatten them.");
      return;
    }
    Set<String> seen = new HashSet<>();
    for (Field field : fields) {
      String name = Names.fold(field.name());
      if (name.isBlank() || name.indexOf(0) >= 0 || name.startsWith(RESERVED_PREFIX)) {
        faults.add(
            "a column name cannot be blank, hold a NUL or start with "
                + RESERVED_PREFIX
                + ". Rename "
                + Names.quote(field.name())
                + ".");
      } else if (!seen.add(name)) {
        faults.add(
            "two columns would be named "
                + Names.quote(field.name())
                + ", letter case aside. Rename one of them.");
      }
      if (!field.type().children().isEmpty()) {
        check(field.type().children(), depth + 1, faults);
      }
    }
    if (fields.isEmpty()) {
      faults.add("a table needs at least one column.");
    }
  }
}
