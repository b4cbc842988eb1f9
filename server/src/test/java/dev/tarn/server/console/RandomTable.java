package dev.tarn.server.console;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.Location;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.layout.Grain;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.layout.TransformValues;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Field;
import dev.tarn.schema.Micros;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random files and filters over a few values of every type, among them the awkward ones. */
final class RandomTable {
  /**
   * @param literals those of the values, and others between and beyond them
   */
  private record Column(
      String name, String type, List<Value> values, List<String> literals, String transforms) {}

  private static final String TIMES = "year month day hour Ymdh Yw dh identity bucket";
  private static final List<String> MOMENTS =
      List.of(
          "1969-12-28T23:00:00",
          "1969-12-31T23:59:59.999999",
          "1970-01-01T00:00:00",
          "2020-12-31T12:30:00",
          "2021-01-03T01:00:00.5",
          "2021-01-04T00:00:00",
          "9999-12-31T23:59:59.999998");
  private static final List<Column> COLUMNS =
      List.of(
          integers("tiny", "tinyint", "-128 -1 0 5 127", "128 -129 4.5 126.5 127.5 -0.5"),
          integers("n", "int", "-2147483648 -7 0 3 4 9 2147483647", "3.5 -6.5 3.49 2147483648"),
          integers(
              "big",
              "bigint",
              "-9223372036854775808 -1 9007199254740992 9007199254740993 9223372036854775806 9223372036854775807",
              "9007199254740992.5 9223372036854775808 007"),
          column(
              "price",
              "decimal(30,2)",
              "-1.29 0.00 1.28 327.68 1234567890123456789012345.01 1234567890123456789012345.02",
              text -> new Value.Decimal(new BigDecimal(text)),
              "%s",
              "1 .5 1.275 -1.285 1234567890123456789012345.015",
              "identity bucket truncate"),
          reals("f", "float", text -> Float.parseFloat(text)),
          reals("d", "double", Double::parseDouble),
          column(
              "`a \"b\" ``c`",
              "string",
              " a ab abc abd it's é \uffee 😀 😀z",
              Value.Text::new,
              "'%s'",
              "'aa' 'b' 'abcde'",
              "identity bucket truncate"),
          column(
              "ok",
              "boolean",
              "false true",
              text -> new Value.Bool(Boolean.parseBoolean(text)),
              "%s",
              "TRUE",
              "identity"),
          column(
              "born",
              "date",
              "0001-01-01 1969-12-31 1970-01-01 2020-02-29 2021-01-03",
              text -> new Value.Int(LocalDate.parse(text).toEpochDay()),
              "'%s'",
              "date'2020-03-01'",
              "year month day Ymd Yw identity bucket"),
          moments("wall", "timestamp", "'2021-01-03T01:00' timestamp'1970-01-01T00:00:01'"),
          moments(
              "instant",
              "timestamptz",
              "'2021-01-04T02:00:00+02' '1969-12-31T18:30:00-05:30' timestamptz'2020-12-31T12:30:00Z' timestamp'2021-01-04'"),
          column(
              "clock",
              "time",
              "00:00:00 12:30:00.25 23:59:59.999999",
              text -> new Value.Int(LocalTime.parse(text).toNanoOfDay() / 1000),
              "'%s'",
              "time'12:30'",
              "identity bucket"),
          column(
              "id",
              "uuid",
              "00000000-0000-0000-0000-000000000001 7fffffff-0000-0000-0000-000000000000 f79c3e09-677c-4bbd-a479-3f349cb785e7",
              text -> new Value.Bytes(text.replace("-", "")),
              "'%s'",
              "'80000000-0000-0000-0000-00000000000A'",
              "identity bucket"));

  static final Schema SCHEMA =
      Schema.parse(
          COLUMNS.stream().map(each -> each.name() + " " + each.type()).collect(joining(", ")));

  private final Random random;

  RandomTable(long seed) {
    random = new Random(seed);
  }

  /** Statistics and partitions are drawn apart and often missing, so that each decides at times. */
  DataFile file(int number) {
    Map<ColumnPath, ColumnStats> stats = new HashMap<>();
    List<Partition.Entry> entries = new ArrayList<>();
    for (int i = 0; i < COLUMNS.size(); i++) {
      Column column = COLUMNS.get(i);
      Field field = SCHEMA.fields().get(i);
      List<Value> three = Stream.generate(() -> pick(column.values())).limit(3).sorted().toList();
      stats.put(
          ColumnPath.of(field.name()),
          new ColumnStats(sometimes(three.get(0)), sometimes(three.get(2)), count(), count()));
      if (random.nextInt(3) == 0) {
        boolean isNull = random.nextInt(10) == 0;
        for (Transform transform : transforms(pick(List.of(column.transforms().split(" "))))) {
          Value value = TransformValues.apply(transform, field.type(), three.get(1));
          entries.add(
              new Partition.Entry(
                  PartitionField.of(transform, field.name()), isNull ? null : value));
        }
      }
    }
    return new DataFile(
        new Location("/t/" + number), 9, 1, Partition.of(entries), stats, DataFile.Pending.NONE);
  }

  String filter(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(8)) {
      case 1 -> filter(depth - 1) + " and " + filter(depth - 1);
      case 2 -> filter(depth - 1) + " OR " + filter(depth - 1);
      case 3 -> "not (" + filter(depth - 1) + ")";
      case 4 -> "NOT " + filter(depth - 1);
      default -> test(pick(COLUMNS));
    };
  }

  private String test(Column column) {
    String name = pick(List.of(column.name(), column.name().toUpperCase(Locale.ROOT)));
    Supplier<String> value = () -> random.nextInt(40) == 0 ? "null" : pick(column.literals());
    String not = pick(List.of(" ", " ", " not "));
    String operator =
        pick(List.of(" = ", " = ", " == ", " != ", " <> ", " < ", " <= ", " > ", " >= "));
    if (column.type().equals("string") && random.nextInt(3) == 0) {
      return name + not + "like " + pick(List.of("'ab%'", "'a_c'", "'%'", "'😀%'", "'abc'"));
    } else if (column.type().equals("boolean") && random.nextBoolean()) {
      return name;
    }
    return switch (random.nextInt(8)) {
      case 0 -> name + " is" + not + "null";
      case 1 -> name + not + "in (" + value.get() + ", " + value.get() + ")";
      case 2 -> name + not + "between " + value.get() + " and " + value.get();
      case 3 -> value.get() + operator + "t." + name;
      default -> name + operator + value.get();
    };
  }

  private List<Transform> transforms(String word) {
    return switch (word) {
      case "identity" -> List.of(new Transform.Identity());
      case "bucket" -> List.of(new Transform.Bucket(5), new Transform.AlwaysNull());
      case "truncate" -> List.of(new Transform.Truncate(2 + random.nextInt(2)));
      case "year", "month", "day", "hour" ->
          List.of(new Transform.Time(Grain.named(word).orElseThrow()));
      // Hudi's calendar parts, by their first letters.
      default ->
          word.chars()
              .<Transform>mapToObj(
                  part -> new Transform.Calendar(Grain.values()["Ymwdh".indexOf(part)]))
              .toList();
    };
  }

  private Long count() {
    return pick(Arrays.asList(null, 0L, 0L, 0L, 1L, 9L));
  }

  private Value sometimes(Value value) {
    return random.nextInt(3) == 0 ? null : value;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Column integers(String name, String type, String values, String more) {
    Function<String, Value> read = text -> new Value.Int(Long.parseLong(text));
    return column(name, type, values, read, "%s", more, "identity bucket truncate");
  }

  private static Column reals(String name, String type, Function<String, Number> read) {
    Column plain =
        column(
            name,
            type,
            "-2.5 -0.0 0.1 0.3 1677.7216 16777216",
            text -> new Value.Real(read.apply(text).doubleValue()),
            "%s",
            "0 1e-1 3e-1 0.30000000000000004e0 1E30",
            "identity");
    List<Value> values = new ArrayList<>(plain.values());
    values.add(new Value.Real(Double.POSITIVE_INFINITY));
    return new Column(name, type, values, plain.literals(), plain.transforms());
  }

  private static Column moments(String name, String type, String more) {
    return column(
        name,
        type,
        String.join(" ", MOMENTS),
        text -> new Value.Int(Micros.of(LocalDateTime.parse(text))),
        "'%s'",
        more + " '1970-01-01' date'2021-01-04'",
        TIMES);
  }

  private static Column column(
      String name,
      String type,
      String values,
      Function<String, Value> read,
      String spelling,
      String more,
      String transforms) {
    List<String> texts = List.of(values.split(" "));
    return new Column(
        name,
        type,
        texts.stream().map(read).toList(),
        Stream.concat(
                texts.stream().map(text -> spelling.formatted(text.replace("'", "''"))),
                Stream.of(more.split(" ")))
            .toList(),
        transforms);
  }
}
