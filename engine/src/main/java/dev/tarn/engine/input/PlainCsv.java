package dev.tarn.engine.input;

import static java.util.stream.Collectors.joining;

import dev.tarn.engine.sql.RowGroups;
import dev.tarn.engine.sql.Sql;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** The fast way for CSV. */
final class PlainCsv extends PlainText {
  private static final int MAX_COLUMNS = 1000;

  private final List<Batch> batches = new ArrayList<>();

  /**
   * Neighbouring files that are read alike.
   *
   * @param any matches their records whatever the values
   * @param files each from its first row on
   */
  private record Batch(List<CsvFile> csvs, RecordPattern any, List<RecordFile> files) {
    CsvFile first() {
      return csvs.get(0);
    }

    List<String> names() {
      return first().columns().orElseThrow();
    }
  }

  private record Records(PlainCsv csv, Batch batch, List<String> pattern, String query)
      implements Plan {
    @Override
    public OptionalLong count() {
      return csv.count(batch.files(), compile(pattern));
    }

    @Override
    public void learn() {
      csv.learn(batch, pattern);
    }

    @Override
    public boolean leavesOut(long rows) {
      return rows == 0 || rows == csv.countEmptyRows(batch);
    }
  }

  PlainCsv(Reading reading) {
    super(reading);
  }

  @Override
  Optional<StagedInput> attempt(TextInput text, long maxColumns) {
    List<CsvFile> csvs = text.files().stream().map(CsvFile.class::cast).toList();
    if (!csvs.stream()
        .allMatch(
            csv ->
                csv.isBare()
                    && csv.columns().orElseThrow().size() <= Math.min(MAX_COLUMNS, maxColumns)
                    && csv.delimiter() < 0x80
                    && csv.delimiter() != ' ')) {
      return Optional.empty();
    }
    text.survey(profile, SAMPLE_ROWS);
    for (List<CsvFile> run :
        Runs.of(
            csvs,
            csv ->
                List.of(
                    csv.columns(), csv.delimiter(), csv.quotesEverything(), csv.linesAbove()))) {
      Optional<Batch> batch = batch(run);
      if (batch.isEmpty()) {
        return Optional.empty();
      }
      batches.add(batch.get());
    }
    return convert(text, schema -> batches.stream().map(batch -> plan(batch, schema)).toList());
  }

  private static RecordPattern compile(List<String> parts) {
    return RecordPattern.of("", parts);
  }

  private CsvPattern pattern(CsvFile csv) {
    return new CsvPattern(reading, csv.delimiter(), csv.quotesEverything());
  }

  private Optional<Batch> batch(List<CsvFile> run) {
    CsvFile first = run.get(0);
    RecordPattern any = compile(pattern(first).anyRecord(first.columns().orElseThrow().size()));
    List<RecordFile> files =
        run.stream()
            .flatMap(csv -> unpacked(csv).withoutMark().withoutLines(csv.linesAbove()).stream())
            .map(file -> reading.options().hasHeader() ? file.withoutFirst(any) : file)
            .toList();
    return files.size() == run.size() ? Optional.of(new Batch(run, any, files)) : Optional.empty();
  }

  /** In a file that is in order of time, the first day after the 12th may be far down. */
  @Override
  void lookAhead() {
    for (Batch batch : batches) {
      CsvPattern csv = pattern(batch.first());
      List<String> names = batch.names();
      for (int i = 0; i < names.size(); i++) {
        ScalarProfile column = profile.field(names.get(i), batch.first().file.place()).scalars();
        if (column.isOrderOpen()) {
          List<String> cells = new ArrayList<>(Collections.nCopies(names.size(), csv.anyCell()));
          cells.set(i, csv.cell(PlainMoments.EITHER_ORDER, true));
          learn(batch, csv.record(cells));
          profile.finish();
        }
        if (column.isOrderOpen()) {
          break;
        }
      }
    }
  }

  private void learn(Batch batch, List<String> pattern) {
    for (Refusal record : refused(batch.csvs(), batch.files(), compile(pattern), batch.any())) {
      batch.first().survey(profile, record.text(), record.place());
    }
  }

  private long countEmptyRows(Batch batch) {
    long total = 0;
    for (int i = 0; i < batch.files().size(); i++) {
      String source = source(batch, batch.files().subList(i, i + 1), Map.of());
      long rows =
          database.count(
              "SELECT count(*) FROM %s WHERE NOT %s"
                  .formatted(source, anyFilled(0, batch.names().size())));
      batch.csvs().get(i).noteEmptyRows(rows);
      total += rows;
    }
    return total;
  }

  private Plan plan(Batch batch, Schema schema) {
    List<String> names = batch.names();
    List<String> keys = names.stream().map(reading::key).toList();
    List<PlainColumn> columns =
        schema.fields().stream()
            .map(
                field ->
                    new PlainColumn(
                        reading, profile.of(field, new DataType.Struct(schema.fields())), field))
            .toList();
    ToIntFunction<PlainColumn> place = column -> keys.indexOf(Names.fold(column.field().name()));
    boolean admitsHeader =
        columns.stream()
            .filter(column -> place.applyAsInt(column) > 0)
            .allMatch(column -> column.admits(names.get(place.applyAsInt(column))));
    CsvPattern pattern = pattern(batch.first());
    List<String> cells = new ArrayList<>(Collections.nCopies(names.size(), pattern.anyCell()));
    Map<Integer, DataType> types = new HashMap<>();
    List<String> values = new ArrayList<>();
    for (PlainColumn column : columns) {
      int index = place.applyAsInt(column);
      if (index < 0) {
        String value = column.isRequired() ? "error('missing')" : "NULL";
        values.add(Sql.cast(value, column.field().type()));
        continue;
      }
      cells.set(index, column.cell(pattern));
      values.add(column.cast(cell(index)));
      if (!admitsHeader && column.needsOnlyItsType()) {
        types.put(index, column.field().type());
      }
    }
    if (admitsHeader) {
      values.set(0, unlessHeader(names, values.get(0)));
    }
    String query =
        "SELECT %s FROM %s WHERE %s"
            .formatted(
                IntStream.range(0, values.size())
                    .mapToObj(i -> values.get(i) + " AS " + Staging.column(i))
                    .collect(joining(", ")),
                source(batch, batch.files(), types),
                anyFilled(0, names.size()));
    return new Records(this, batch, pattern.record(cells), query);
  }

  /** A repeated header is left to the general reader. */
  private static String unlessHeader(List<String> names, String value) {
    return "CASE WHEN v1 = %s AND (v0 = %s OR starts_with(v0, %s)) THEN error('header') ELSE %s END"
        .formatted(Sql.text(names.get(1)), Sql.text(names.get(0)), Sql.text(CsvFile.MARK), value);
  }

  private static String cell(int index) {
    return "v" + index;
  }

  // A balanced tree, as DuckDB recurses on the native stack for each level of an expression.
  private static String anyFilled(int from, int to) {
    int middle = (from + to) / 2;
    return middle == from
        ? cell(from) + " IS NOT NULL"
        : "(%s OR %s)".formatted(anyFilled(from, middle), anyFilled(middle, to));
  }

  /** Takes the types of the cells that are not to be read as text. */
  private String source(Batch batch, List<RecordFile> files, Map<Integer, DataType> types) {
    String columns =
        IntStream.range(0, batch.names().size())
            .mapToObj(
                i -> cell(i) + ": " + Sql.text(Sql.type(types.getOrDefault(i, Primitive.STRING))))
            .collect(joining(", "));
    return "read_csv("
        + list(files)
        + ", skip = "
        + batch.first().linesAbove()
        + ", auto_detect = false, hive_partitioning = false, compression = 'none', "
        + (reading.hasQuotes() ? "quote = '\"', escape = '\"'" : "quote = '', escape = ''")
        + ", strict_mode = true, delim = "
        + Sql.text(String.valueOf(batch.first().delimiter()))
        + ", buffer_size = "
        + bufferBytes()
        + ", max_line_size = "
        + BUFFER_BYTES / 2
        + ", header = "
        + reading.options().hasHeader()
        + ", allow_quoted_nulls = "
        + batch.first().quotesEverything()
        + ", columns = {"
        + columns
        + "})";
  }

  /** Larger buffers are a little faster, and DuckDB holds several for each thread. */
  private long bufferBytes() {
    long room = RowGroups.heldBytes(database.resources()) / 8;
    return Math.max(BUFFER_BYTES, Math.min(room, 8L * BUFFER_BYTES));
  }
}
