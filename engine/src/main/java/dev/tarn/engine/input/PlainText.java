package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ReadOptions.FileFormat;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.engine.sql.SqlFailure;
import dev.tarn.schema.DataType;
import dev.tarn.schema.DataType.Primitive;
import dev.tarn.schema.Field;
import dev.tarn.schema.Schema;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/**
 * The fast way for large text input that a program has written: one pass holds its bytes to a
 * pattern for the types of a sample, and DuckDB converts it in another, both on all threads.
 *
 * <p>It admits only values that can neither change a type nor lose anything. The rows that it turns
 * down join the sample, and it starts again if they change the plan. So it gives exactly what the
 * general reader gives, or nothing; faults are left to that reader, which knows their lines.
 */
abstract class PlainText {
  static final int SAMPLE_ROWS = 2000;
  static final int BUFFER_BYTES = 4 << 20;

  /** Below this, planning the SQL takes longer than the general reader does. */
  private static final long MIN_BYTES_PER_COLUMN = 1 << 15;

  private static final int MAX_ATTEMPTS = 8;

  final Reading reading;
  final Database database;
  final Profile profile;
  private final List<Path> copies = new ArrayList<>();
  private final List<Path> outputs = new ArrayList<>();

  /** How to convert some of the files, given a schema. Equal plans do the same. */
  interface Plan {
    /** The number of rows; empty if it turns some down. */
    OptionalLong count();

    /** Gives the rows, in columns named by {@link Staging#column}, or fails. */
    String query();

    /** Adds rows that it turned down to the profile. */
    void learn();

    /** Whether its query was right to give so many rows fewer than there are records. */
    default boolean leavesOut(long rows) {
      return rows == 0;
    }
  }

  record Refusal(String text, Place place) {}

  PlainText(Reading reading) {
    this.reading = reading;
    this.database = reading.database();
    this.profile = Profile.ofRows(reading);
  }

  static Optional<StagedInput> stage(Reading reading, List<InputFile> files) {
    long maxColumns = files.stream().mapToLong(InputFile::bytes).sum() / MIN_BYTES_PER_COLUMN;
    if (maxColumns <= 1 || files.stream().anyMatch(file -> !file.folders().isEmpty())) {
      return Optional.empty();
    }
    Set<FileFormat> formats = files.stream().map(InputFile::format).collect(toSet());
    if (formats.equals(Set.of(FileFormat.JSONL))) {
      return new PlainJson(reading).stage(files, maxColumns);
    }
    return Set.of(FileFormat.CSV, FileFormat.TSV).containsAll(formats)
        ? new PlainCsv(reading).stage(files, maxColumns)
        : Optional.empty();
  }

  final Optional<StagedInput> stage(List<InputFile> files, long maxColumns) {
    try {
      Optional<StagedInput> staged = attempt(new TextInput(reading, files), maxColumns);
      if (staged.isPresent()) {
        outputs.clear();
        reading.announce();
      }
      return staged;
    } catch (TarnException | SqlFailure e) {
      return Optional.empty();
    } finally {
      copies.forEach(database::discard);
      outputs.forEach(database::discard);
    }
  }

  abstract Optional<StagedInput> attempt(TextInput text, long maxColumns);

  /** Adds rows to the profile that settle what its sample leaves ambiguous. */
  void lookAhead() {}

  /** The file as plain UTF-8. */
  final RecordFile unpacked(TextFile text) {
    Charset encoding = reading.options().encoding();
    if (encoding.equals(UTF_8)) {
      Path path = text.file.unpacked(database).path();
      if (text.file.gzipped()) {
        copies.add(path);
      }
      return new RecordFile(path, 0);
    }
    Path copy = database.newScratchPath(".txt");
    copies.add(copy);
    try (Reader from = text.open(encoding.newDecoder());
        Writer to = Files.newBufferedWriter(copy)) {
      from.transferTo(to);
    } catch (IOException e) {
      throw InputFile.unreadable(text.file.name(), e);
    }
    return new RecordFile(copy, 0);
  }

  final Optional<StagedInput> convert(TextInput text, Function<Schema, List<Plan>> planner) {
    List<Plan> previous = List.of();
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      lookAhead();
      Schema schema = new Matching(reading).schemaFor(text.offers(profile));
      List<Plan> plans = planner.apply(schema);
      if (plans.isEmpty() || plans.equals(previous)) {
        break;
      }
      List<Long> rows = new ArrayList<>();
      for (Plan plan : plans) {
        plan.count().ifPresentOrElse(rows::add, plan::learn);
      }
      if (rows.size() == plans.size()) {
        return convert(schema, plans, rows);
      }
      profile.finish();
      previous = plans;
    }
    return Optional.empty();
  }

  private Optional<StagedInput> convert(Schema schema, List<Plan> plans, List<Long> rows) {
    List<Scan.File> files = new ArrayList<>();
    for (Plan plan : plans) {
      Path path = database.newScratchPath(".parquet");
      outputs.add(path);
      database.execute(
          Staging.copy(database.resources(), schema, plan.query(), path),
          done -> database.listener().progress("Reading", (files.size() + done) / plans.size()));
      Scan.File file = Footer.read(path.toString(), path).file();
      if (!plan.leavesOut(rows.get(files.size()) - file.rows())) {
        return Optional.empty();
      }
      files.add(file);
    }
    note(new DataType.Struct(schema.fields()), profile);
    return Optional.of(new StagedInput(schema, Staging.scans(files, schema), true));
  }

  /** The records of all the files; empty unless all match. */
  final OptionalLong count(List<RecordFile> files, RecordPattern pattern) {
    int threads = database.resources().threads();
    List<OptionalLong> counts =
        Parallel.map(
            files, threads, file -> file.count(pattern, Math.max(1, threads / files.size())));
    return counts.contains(OptionalLong.empty())
        ? OptionalLong.empty()
        : OptionalLong.of(counts.stream().mapToLong(OptionalLong::getAsLong).sum());
  }

  /**
   * A sample of the records that a pattern turns down.
   *
   * @param texts what each of the files stands for
   */
  static List<Refusal> refused(
      List<? extends TextFile> texts,
      List<RecordFile> files,
      RecordPattern wanted,
      RecordPattern any) {
    List<Refusal> records = new ArrayList<>();
    for (int i = 0; i < files.size() && records.size() < SAMPLE_ROWS; i++) {
      for (RecordFile.Found found : files.get(i).refused(wanted, any, SAMPLE_ROWS)) {
        records.add(new Refusal(found.text(), texts.get(i).at(found.line())));
      }
    }
    return records;
  }

  /** Says what the general reader says about such values. */
  private void note(DataType parent, Profile values) {
    for (Field field : parent.children()) {
      Profile part = values.of(field, parent);
      if (field.type() != Primitive.STRING) {
        part.scalars().markers().stream()
            .filter(marker -> !marker.isEmpty())
            .forEach(marker -> reading.note(ScalarEncoder.readAsMissing(marker), part.path()));
      }
      if (new PlainMoments(reading, part, field).isReadAsUtc()) {
        reading.note(Conversion.READ_AS_UTC, part.path());
      }
      note(field.type(), part);
    }
  }

  static String list(List<RecordFile> files) {
    return files.stream()
        .map(file -> Sql.file(file.path().toAbsolutePath().toString()))
        .collect(joining(", ", "[", "]"));
  }
}
