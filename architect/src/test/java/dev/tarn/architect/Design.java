package dev.tarn.architect;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.Tarn;
import dev.tarn.core.Location;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;

/** A design for tests to change: the base case, until they do. */
final class Design {
  static final String BASE =
      """
      source:
        name: orders_raw
        columns: ["order_id BIGINT NOT NULL", "region STRING NOT NULL", "amount DECIMAL(10,2)", "ordered_at TIMESTAMP(3) NOT NULL"]
        changelog: insert_only
        replays: cannot_occur
        from: {type: files, path: incoming, format: json}
      runtime:
        checkpoint_interval: 60s
      targets:
        - name: orders
          location: lake/orders
          format: hudi
          connector: stock
          lifecycle: new
          table_type: copy_on_write
          writes: append
          writers: single
          columns: ["order_id BIGINT NOT NULL", "region STRING NOT NULL", "amount DECIMAL(10,2)", "ordered_at TIMESTAMP(3) NOT NULL"]
          key: [order_id]
          partition_key: [region]
      """;

  private static final Map<String, String> SHORTHANDS =
      Map.of(
          "upsert", "source.changelog: upsert; writes: upsert; ordering: [ordered_at]",
          "tarn", "connector: tarn",
          "iceberg", "format: iceberg; -table_type",
          "delta", "format: delta; connector: tarn; -table_type",
          "existing", "lifecycle: existing",
          "kafka",
              "source.from: {type: kafka, topic: orders, bootstrap_servers: '127.0.0.1:9092', format: json}");

  private final Map<String, Object> tree = load(BASE);

  /**
   * Applies edits between semicolons: {@code path: value}, {@code -path}, {@code +column}, {@code
   * another} for a copy of the last target, or a shorthand. A path is in the last target unless it
   * starts with {@code source} or {@code runtime}.
   */
  static Design of(String edits) {
    return new Design().with(edits);
  }

  Design with(String edits) {
    for (String edit : edits.split("; ")) {
      if (SHORTHANDS.containsKey(edit)) {
        with(SHORTHANDS.get(edit));
      } else if (edit.equals("another")) {
        int number = targets().size();
        targets().add(load(new org.yaml.snakeyaml.Yaml().dump(last())));
        with("name: orders" + number + "; location: lake/orders" + number);
      } else if (edit.startsWith("+")) {
        Stream.concat(Stream.of(source()), Stream.of(last()))
            .forEach(part -> put(texts(part, "columns"), edit.substring(1)));
      } else if (edit.startsWith("-")) {
        set(edit.substring(1), null);
      } else if (!edit.isEmpty()) {
        set(edit.substring(0, edit.indexOf(": ")), load(edit.substring(edit.indexOf(": ") + 2)));
      }
    }
    return this;
  }

  private static void put(List<String> columns, String column) {
    columns.removeIf(other -> other.split(" ")[0].equals(column.split(" ")[0]));
    columns.add(column);
  }

  private void set(String path, Object value) {
    String[] parts = path.split("\\.");
    Map<String, Object> at = path.matches("source.*|runtime.*|targets") ? tree : last();
    for (int i = 0; i < parts.length - 1; i++) {
      at = cast(at.computeIfAbsent(parts[i], name -> new LinkedHashMap<>()));
    }
    at.compute(parts[parts.length - 1], (name, old) -> value);
  }

  Map<String, Object> source() {
    return cast(tree.get("source"));
  }

  List<Map<String, Object>> targets() {
    return cast(tree.get("targets"));
  }

  Map<String, Object> last() {
    return targets().get(targets().size() - 1);
  }

  static List<String> texts(Map<String, Object> part, String field) {
    return cast(part.getOrDefault(field, new ArrayList<>()));
  }

  static <T> T load(String yaml) {
    return new org.yaml.snakeyaml.Yaml().load(yaml);
  }

  @SuppressWarnings("unchecked")
  static <T> T cast(Object value) {
    return (T) value;
  }

  String json() {
    return new ObjectMapper().valueToTree(tree).toPrettyString();
  }

  @Override
  public String toString() {
    DumperOptions style = new DumperOptions();
    style.setWidth(1_000);
    return new org.yaml.snakeyaml.Yaml(style).dump(tree);
  }

  static Tarn tarn(Path folder) {
    return Tarn.open().withHome(folder.resolve("home")).withThreads(1);
  }

  static Architect architect(Path folder) {
    return Architect.of(tarn(folder)).relativeTo(Location.of(folder));
  }

  /** Opens nothing, so that a design may name any store. */
  static Architect offline() {
    return Architect.of(Tarn.open()).relativeTo(Location.parse("/data")).offline();
  }

  Verdict check(Path folder) {
    return architect(folder).check(toString());
  }

  static List<Code> codes(Verdict verdict) {
    return verdict.findings().stream().map(Finding::code).distinct().toList();
  }

  static Path root() {
    return Path.of(System.getProperty("tarn.root"));
  }
}
