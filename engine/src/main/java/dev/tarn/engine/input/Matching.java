package dev.tarn.engine.input;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.engine.input.Target.Fit;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Works out the schema that input is loaded in, and refuses input whose columns differ from it. */
final class Matching {
  private static final int MAX_SOURCES_SHOWN = 5;

  private final Reading reading;
  private final Target target;

  Matching(Reading reading) {
    this.reading = reading;
    this.target = reading.target();
  }

  /** Leaves out the columns that have a default and that no input gives. */
  Schema schemaFor(List<Offer> offers) {
    List<Field> offered = List.of();
    for (Offer offer : offers) {
      offered =
          unite(
              offered,
              new Schema(offer.typed())
                  .map(field -> field.withType(ParquetTypes.natural(field.type())))
                  .fields());
      offered = unite(offered, offer.inferred());
    }
    offered = withGivenTypes(offered);
    List<Field> columns =
        target.schema().isEmpty() || target.fit() == Fit.MERGE
            ? merge(ColumnPath.of(), reading.tableColumns(), offered)
            : reading.tableColumns();
    Schema given = new Schema(offered);
    Schema schema =
        new Schema(
            columns.stream()
                .filter(
                    field ->
                        given.find(field.name()).isPresent()
                            || !target.defaults().containsKey(ColumnPath.of(field.name())))
                .toList());
    if (columns.isEmpty()) {
      throw Place.of(offers.get(0).source())
          .invalid("the input has no columns. Check the step that produces it.");
    } else if (columns.size() > Schema.MAX_COLUMNS) {
      throw Place.of(offers.get(0).source()).tooManyColumns();
    }
    for (String name : target.required()) {
      if (schema.find(name).isEmpty()) {
        throw new TarnException(
            ErrorCode.SCHEMA_MISMATCH,
            "the input must have the column "
                + Names.quote(name)
                + ", but "
                + schema.missing(name));
      }
    }
    refuseDifferences(schema, offers);
    return schema;
  }

  /** The fields of both, with types that hold the values of both. */
  private static List<Field> unite(List<Field> first, List<Field> second) {
    Map<String, Field> fields = Reading.byKey(first);
    second.forEach(field -> fields.merge(Names.fold(field.name()), field, Matching::unite));
    return List.copyOf(fields.values());
  }

  private static Field unite(Field first, Field second) {
    DataType type = first.type();
    return first.withType(
        Types.nestAlike(type, second.type())
            ? type.withChildren(unite(type.children(), second.type().children()))
            : Types.common(type, second.type()));
  }

  private List<Field> withGivenTypes(List<Field> offered) {
    Map<String, Field> fields = Reading.byKey(offered);
    for (Field given : reading.givenTypes().fields()) {
      Field found = fields.get(Names.fold(given.name()));
      if (found == null) {
        throw new TarnException(
            ErrorCode.INVALID_USAGE,
            "--types names a column that the input lacks: "
                + new Schema(offered).missing(given.name()));
      }
      Optional<Field> existing = target.schema().flatMap(schema -> schema.find(given.name()));
      if (existing.isPresent()
          && !existing
              .get()
              .type()
              .toString()
              .equalsIgnoreCase(storable(ColumnPath.of(), given).type().toString())) {
        throw new TarnException(
            ErrorCode.INVALID_USAGE,
            "--types gives "
                + given
                + ", but the table has "
                + existing.get()
                + ". It sets the types of new columns only; leave this one out.");
      }
      fields.put(Names.fold(given.name()), given.renamed(found.name()));
    }
    return List.copyOf(fields.values());
  }

  /** The table's fields, widened where that is allowed, and then the new ones. */
  private List<Field> merge(ColumnPath parent, List<Field> table, List<Field> offered) {
    Map<String, Field> fields = Reading.byKey(table);
    for (Field field : offered) {
      Field existing = fields.get(Names.fold(field.name()));
      Field merged =
          existing == null ? storable(parent, field) : widen(parent, existing, field.type());
      if (existing == null && !merged.nullable() && target.schema().isPresent()) {
        throw new TarnException(
            ErrorCode.INVALID_USAGE,
            "the new column "
                + parent.child(field.name())
                + " cannot be not null, as the table's rows have no value for it. Leave that out of --types.");
      }
      fields.put(Names.fold(field.name()), merged);
    }
    return List.copyOf(fields.values());
  }

  private Field widen(ColumnPath parent, Field existing, DataType offered) {
    DataType type = existing.type();
    ColumnPath path = parent.child(existing.name());
    if (!Types.nestAlike(type, offered)) {
      DataType wider =
          type.isScalar() ? target.storableType().apply(Types.common(type, offered)) : type;
      return !wider.equals(type) && target.canWiden().test(type, wider)
          ? existing.withType(wider)
          : existing;
    } else if (type instanceof DataType.Struct) {
      return existing.withType(type.withChildren(merge(path, type.children(), offered.children())));
    }
    // A list's element and a map's value come last. A map's key never changes.
    List<Field> children = new ArrayList<>(type.children());
    int last = children.size() - 1;
    children.set(last, widen(path, children.get(last), offered.children().get(last).type()));
    return existing.withType(type.withChildren(children));
  }

  private Field storable(ColumnPath parent, Field field) {
    ColumnPath path = parent.child(field.name());
    DataType type = field.type().equals(Types.UNKNOWN) ? Primitive.STRING : field.type();
    if (type instanceof DataType.Foreign) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          reading.origin(path).map(place -> place + ", ").orElse("")
              + "column "
              + path
              + ": Tarn has no type for "
              + type
              + ". Cast the column to another type when you export it.");
    }
    return field.withType(
        type.isScalar()
            ? target.storableType().apply(type)
            : type.withChildren(
                type.children().stream().map(child -> storable(path, child)).toList()));
  }

  private void refuseDifferences(Schema schema, List<Offer> offers) {
    List<String> reports = new ArrayList<>();
    for (Offer offer : offers) {
      List<String> lines = new ArrayList<>();
      compare(
          ColumnPath.of(),
          schema.fields(),
          Stream.concat(offer.typed().stream(), offer.inferred().stream()).toList(),
          Reading.byKey(offer.typed()).keySet()::contains,
          lines);
      if (!lines.isEmpty()) {
        reports.add(
            "the columns of "
                + offer.source()
                + " differ from "
                + (target.schema().isPresent() ? "the table's" : "those of the other input")
                + ":\n  "
                + String.join("\n  ", lines));
      }
    }
    if (!reports.isEmpty()) {
      String more =
          reports.size() > MAX_SOURCES_SHOWN
              ? "\nand so do those of " + (reports.size() - MAX_SOURCES_SHOWN) + " more files"
              : "";
      String next =
          switch (target.fit()) {
            case EXACT ->
                "Change the input, or give --merge-schema to add new columns, widen types and leave absent columns null.";
            case MERGE -> "--merge-schema cannot settle this. Change the input.";
            case SUBSET -> "Change the input.";
          };
      throw new TarnException(
          ErrorCode.SCHEMA_MISMATCH,
          reports.stream().limit(MAX_SOURCES_SHOWN).collect(joining("\n")) + more + "\n" + next);
    }
  }

  private void compare(
      ColumnPath parent,
      List<Field> wanted,
      List<Field> offered,
      Predicate<String> typed,
      List<String> lines) {
    Map<String, Field> left = Reading.byKey(offered);
    for (Field field : wanted) {
      ColumnPath path = parent.child(field.name());
      Field found = left.remove(Names.fold(field.name()));
      if (found != null) {
        compareTypes(path, field.type(), found.type(), typed.test(Names.fold(field.name())), lines);
      } else if (target.defaults().containsKey(path)) {
        lines.add(
            "missing from the input: "
                + path
                + " (a default fills only a whole column that no file has)");
      } else if (target.fit() != Fit.MERGE || reading.isRequired(path, field)) {
        lines.add(
            "missing from the input: "
                + path
                + " "
                + field.type()
                + (reading.isRequired(path, field) ? " (must have a value)" : ""));
      } else {
        reading.note(
            "Missing from the input, and so null in the rows that it adds or replaces", path);
      }
    }
    if (target.fit() != Fit.SUBSET || !parent.names().isEmpty()) {
      for (Field extra : left.values()) {
        ColumnPath path = parent.child(extra.name());
        lines.add(
            "not in the table: "
                + path
                + reading.origin(path).map(place -> " (" + place + ")").orElse(""));
      }
    }
  }

  private void compareTypes(
      ColumnPath path, DataType wanted, DataType offered, boolean typed, List<String> lines) {
    if (!Types.nestAlike(wanted, offered)) {
      // Text has no type of its own: each of its values is checked instead.
      if (typed && !ParquetTypes.converts(offered, wanted, reading.isGiven(path))) {
        lines.add(
            "another type: "
                + path
                + " is "
                + ParquetTypes.natural(offered)
                + " in the input, not "
                + wanted);
      }
    } else if (wanted instanceof DataType.Struct) {
      compare(path, wanted.children(), offered.children(), key -> typed, lines);
    } else {
      for (int i = 0; i < wanted.children().size(); i++) {
        Field child = wanted.children().get(i);
        compareTypes(
            path.child(child.name()), child.type(), offered.children().get(i).type(), typed, lines);
      }
    }
  }
}
