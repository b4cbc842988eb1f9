package dev.tarn.engine.input;

import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What text input holds at one path: a row, a column, or a part of a nested column. */
final class Profile {
  /** What the profiles of one load share. */
  private static final class Shared {
    private final ScalarProfile.Habits habits = new ScalarProfile.Habits();
    private int fields;
  }

  private final Reading reading;
  private final Shared shared;
  private final ColumnPath path;

  /** The type that the table or the user has set. */
  private final @Nullable DataType declared;

  private final Map<String, Field> declaredFields;
  private final ScalarProfile scalars;
  private final Map<String, Profile> byKey = new LinkedHashMap<>();
  private final Map<String, Profile> bySpelling = new HashMap<>();
  private final Map<String, Profile> parts = new HashMap<>();
  private long objects;
  private long lastSeenIn;
  private boolean lists;

  private Profile(Reading reading, Shared shared, ColumnPath path, @Nullable DataType declared) {
    this.reading = reading;
    this.shared = shared;
    this.path = path;
    this.declared = declared;
    this.declaredFields = Reading.byKey(declared == null ? List.of() : declared.children());
    this.scalars = new ScalarProfile(reading, shared.habits, path, declared);
  }

  static Profile ofRows(Reading reading) {
    List<Field> known =
        Stream.concat(reading.tableColumns().stream(), reading.givenTypes().fields().stream())
            .toList();
    return new Profile(reading, new Shared(), ColumnPath.of(), new DataType.Struct(known));
  }

  void sawDelimiter(char delimiter) {
    shared.habits.sawDelimiter(delimiter);
  }

  void add(Node node, Place place) {
    if (node instanceof Node.Scalar scalar) {
      scalars.add(scalar, place);
    } else if (node instanceof Node.Items items
        && (declared == null || declared instanceof DataType.ListOf)) {
      lists = true;
      Profile element =
          part(declared instanceof DataType.ListOf list ? list.element().name() : "element");
      items.values().forEach(item -> element.add(item, place));
    } else if (node instanceof Node.Fields fields && declared instanceof DataType.MapOf map) {
      fields
          .names()
          .forEach(
              key -> part(map.key().name()).add(new Node.Scalar(key, Node.Kind.STRING), place));
      fields.values().forEach(value -> part(map.value().name()).add(value, place));
    } else if (node instanceof Node.Fields fields
        && (declared == null || declared instanceof DataType.Struct)) {
      addFields(fields, place);
    }
  }

  private void addFields(Node.Fields fields, Place place) {
    objects++;
    for (int i = 0; i < fields.names().size(); i++) {
      Profile field = field(fields.names().get(i), place);
      if (field.lastSeenIn == objects) {
        place.requireDistinct(fields.names());
      }
      field.lastSeenIn = objects;
      if (!isIgnored(field)) {
        field.add(fields.values().get(i), place);
      }
    }
  }

  private boolean isIgnored(Profile field) {
    return field.declared == null
        && path.names().isEmpty()
        && reading.target().fit() == Target.Fit.SUBSET
        && reading.target().schema().isPresent();
  }

  /** The profile of a column or struct field, by the name that the input gives it. */
  Profile field(String spelling, Place place) {
    Profile field = bySpelling.get(spelling);
    if (field == null) {
      String name = reading.admit(path, spelling, place);
      if (!byKey.containsKey(Names.fold(name)) && ++shared.fields > Schema.MAX_COLUMNS) {
        throw place.tooManyColumns();
      }
      field = byKey.computeIfAbsent(Names.fold(name), key -> child(name));
      bySpelling.put(spelling, field);
    }
    return field;
  }

  /** The profile of a field of the resulting type; an empty one if the input never had it. */
  Profile of(Field field, DataType parent) {
    return parent instanceof DataType.Struct
        ? byKey.getOrDefault(Names.fold(field.name()), child(field.name()))
        : part(field.name());
  }

  /** The input's name for a column or struct field, if it has used exactly one. */
  Optional<String> spellingOf(Field field) {
    Profile values = byKey.get(Names.fold(field.name()));
    List<String> spellings =
        bySpelling.entrySet().stream()
            .filter(entry -> entry.getValue().equals(values))
            .map(Map.Entry::getKey)
            .toList();
    return spellings.size() == 1 ? Optional.of(spellings.get(0)) : Optional.empty();
  }

  private Profile part(String name) {
    return parts.computeIfAbsent(name, this::child);
  }

  private Profile child(String name) {
    Field known = declaredFields.get(Names.fold(name));
    return new Profile(reading, shared, path.child(name), known == null ? null : known.type());
  }

  /** Call this when all rows have been added. */
  void finish() {
    byKey.values().forEach(column -> column.scalars.shareHabits());
  }

  ColumnPath path() {
    return path;
  }

  ScalarProfile scalars() {
    return scalars;
  }

  /** This column or field, with the type that its values call for. */
  Field asField() {
    return Field.of(path.names().get(path.names().size() - 1), type());
  }

  private DataType type() {
    if (declared instanceof DataType.Struct struct) {
      // JSON leaves out the fields that are null.
      Map<String, Field> fields = Reading.byKey(struct.fields());
      byKey.forEach((key, field) -> fields.put(key, field.asField()));
      return new DataType.Struct(List.copyOf(fields.values()));
    } else if (declared != null) {
      return declared.isScalar()
          ? scalars.widen(declared)
          : declared.withChildren(
              declared.children().stream()
                  .map(child -> child.withType(part(child.name()).type()))
                  .toList());
    } else if (objects == 0 && !lists) {
      return scalars.type();
    } else if (!scalars.isEmpty() || (objects > 0 && (lists || byKey.isEmpty()))) {
      reading.note("kept as JSON text, as the values differ in shape or are empty objects", path);
      return Primitive.STRING;
    }
    return lists
        ? DataType.ListOf.of(part("element").type())
        : new DataType.Struct(byKey.values().stream().map(Profile::asField).toList());
  }
}
