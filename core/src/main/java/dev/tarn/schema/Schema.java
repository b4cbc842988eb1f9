package dev.tarn.schema;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A table's columns, in order. */
public record Schema(List<Field> fields) implements Serializable {
  /** The most columns that a table may have. */
  public static final int MAX_COLUMNS = 10_000;

  /** The deepest that structs, lists and maps may nest. */
  public static final int MAX_DEPTH = 32;

  public Schema {
    fields = List.copyOf(fields);
  }

  /** Reads a list such as {@code id bigint not null, tags list<string>}. */
  public static Schema parse(String columns) {
    return new SchemaParser(columns).schema();
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  /** Finds a column, whatever the case of its name. */
  public Optional<Field> find(String name) {
    return find(fields, name);
  }

  /** Gives a column, or a field inside structs, under its real names, whatever their case. */
  public Optional<ColumnPath> resolve(ColumnPath path) {
    ColumnPath real = ColumnPath.of();
    List<Field> level = fields;
    for (String name : path.names()) {
      Optional<Field> field = find(level, name);
      if (field.isEmpty()) {
        return Optional.empty();
      }
      real = real.child(field.get().name());
      level = field.get().type() instanceof DataType.Struct struct ? struct.fields() : List.of();
    }
    return Optional.of(real);
  }

  /** Finds a column or a field inside structs, whatever the case of its names. */
  public Optional<Field> find(ColumnPath path) {
    Optional<Field> found = Optional.of(Field.of("", new DataType.Struct(fields)));
    for (String name : path.names()) {
      found =
          found.flatMap(
              field ->
                  field.type() instanceof DataType.Struct struct
                      ? find(struct.fields(), name)
                      : Optional.empty());
    }
    return found;
  }

  private static Optional<Field> find(List<Field> fields, String name) {
    return fields.stream().filter(field -> field.name().equalsIgnoreCase(name)).findFirst();
  }

  /** A column that is known to exist. */
  public Field field(String name) {
    return find(name).orElseThrow(() -> new TarnException(ErrorCode.INVALID_USAGE, missing(name)));
  }

  /** Says that a column does not exist, and which do. */
  public String missing(String name) {
    String some =
        fields.stream().limit(40).map(field -> Names.quote(field.name())).collect(joining(", "));
    return "there is no column "
        + Names.quote(name)
        + ". The columns are: "
        + some
        + (fields.size() > 40 ? ", ..." : "");
  }

  /** The scalar fields outside lists and maps, in order: those that statistics describe. */
  public Map<ColumnPath, Field> leaves() {
    Map<ColumnPath, Field> leaves = new LinkedHashMap<>();
    collectLeaves(ColumnPath.of(), fields, leaves);
    return leaves;
  }

  private static void collectLeaves(
      ColumnPath parent, List<Field> fields, Map<ColumnPath, Field> leaves) {
    for (Field field : fields) {
      if (field.type() instanceof DataType.Struct struct) {
        collectLeaves(parent.child(field.name()), struct.fields(), leaves);
      } else if (field.type().isScalar()) {
        leaves.put(parent.child(field.name()), field);
      }
    }
  }

  /** Changes every field at every depth, innermost first. */
  public Schema map(UnaryOperator<Field> change) {
    return new Schema(map(fields, change));
  }

  private static List<Field> map(List<Field> fields, UnaryOperator<Field> change) {
    return fields.stream()
        .map(
            field ->
                change.apply(
                    field.withType(
                        field.type().withChildren(map(field.type().children(), change)))))
        .toList();
  }

  /** This schema with more columns at its end. */
  public Schema plus(List<Field> more) {
    return new Schema(Stream.concat(fields.stream(), more.stream()).toList());
  }

  @Override
  public String toString() {
    return fields.stream().map(Field::toString).collect(joining(", "));
  }
}
