package dev.tarn.architect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tarn.LoadOptions;
import dev.tarn.Rows;
import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.core.Input;
import dev.tarn.core.Location;
import dev.tarn.core.ReadOptions;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/**
 * What a sample file shows, read as a load reads it.
 *
 * @param distinct the number of different values in each column of a simple type
 * @param from the fields of the design's {@code from} that read such files
 */
record Sample(Schema schema, long rows, Map<String, Long> distinct, List<String> from) {
  private static final int HEAD_BYTES = 64 << 10;
  private static final Pattern ISO_TIME = Pattern.compile("\"\\d{4}-\\d\\d-\\d\\dT\\d\\d:");

  private static final Pattern OFFSET =
      Pattern.compile("\\d\\d:\\d\\d(\\.\\d+)? ?([+-]\\d\\d|UTC)");

  static Sample read(Tarn tarn, Path file, ReadOptions reading) throws IOException {
    Path scratch = Files.createTempDirectory("tarn-sample");
    try {
      tarn.load(scratch.toString(), List.of(Input.path(file)), new LoadOptions().reading(reading));
      Table table = tarn.table(scratch.toString());
      Schema schema = table.definition().schema();
      List<String> simple =
          schema.fields().stream()
              .filter(field -> field.type().isScalar())
              .map(Field::name)
              .toList();
      String counts =
          simple.stream()
              .map(name -> ", count(distinct \"" + name.replace("\"", "\"\"") + "\")")
              .collect(joining());
      try (Rows result = table.query("select count(*)" + counts + " from t")) {
        List<Long> numbers =
            result.toList().get(0).stream()
                .map(count -> ((Number) requireNonNull(count)).longValue())
                .toList();
        Map<String, Long> distinct = new HashMap<>();
        IntStream.range(0, simple.size())
            .forEach(i -> distinct.put(simple.get(i), numbers.get(i + 1)));
        return new Sample(schema, numbers.get(0), distinct, from(file, reading));
      }
    } finally {
      tarn.storage().deleteTree(Location.of(scratch));
    }
  }

  private static List<String> from(Path file, ReadOptions reading) throws IOException {
    String head;
    try (InputStream raw = Files.newInputStream(file);
        InputStream in = file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw) {
      head =
          new String(in.readNBytes(HEAD_BYTES), reading.encoding())
              .replace("\uFEFF", "")
              .stripLeading();
    }
    List<String> fields =
        new ArrayList<>(
            List.of(
                "type: files",
                "path: " + Yaml.text(file.toString()) + " # or the folder of such files"));
    if (head.startsWith("PAR1")) {
      fields.add("format: parquet");
    } else if (head.startsWith("{") || head.startsWith("[")) {
      fields.add("format: json");
      if (OFFSET.matcher(head).find() || head.startsWith("[")) {
        fields.add("timestamps: any");
      } else if (ISO_TIME.matcher(head).find()) {
        fields.add("timestamps: iso_8601");
      }
    } else {
      fields.addAll(List.of("format: csv", "header: " + reading.hasHeader()));
      if (reading.delimiter().isEmpty()
          && reading.format().equals(Optional.of(ReadOptions.FileFormat.TSV))) {
        fields.add("delimiter: tab");
      }
    }
    fields.addAll(Hints.lines(reading));
    return fields;
  }
}
