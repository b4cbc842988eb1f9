package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ReadOptions.FileFormat;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.SqlFailure;
import dev.tarn.schema.ColumnPath;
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
import java.util.Queue;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/**
 * The fast way for large text input that a program has written: DuckDB converts it to the types of
 * a sample, while its bytes are held to a pattern for those types, both on all threads.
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

  /**
   * More text keeps its order only roughly if it may: keeping it exactly copies every row again.
   */
  private static final long EXACT_ORDER_BYTES = 256 << 20;

  private static final int MAX_ATTEMPTS = 8;

  final Reading reading;
  final Database database;
  final Profile profile;
  private final Queue<Path> copies = new ConcurrentLinkedQueue<>();
  private final List<Path> outputs = new ArrayList<>();

  /** How to convert some of the files, given a schema. Equal plans do the same. */
  interface Plan {
    /** The number of rows; empty if it turns some down. */
    OptionalLong count();

    /** Gives the rows, in columns named by {@link Staging#column}, or fails. */
    String query();

    /** Lets the next plan take rows that this one turned down, by adding them to the profile. */
    void learn();

    /** Whether its query was right to give so many rows fewer than there are records. */
    default boolean leavesOut(long rows) {
      return rows == 0;
    }
  }

  PlainText(Reading reading) {
    this.reading = reading;
    this.database = reading.database();
    this.profile = Profile.ofRows(reading);
  }

  static Optional<StagedInput> stage(Reading reading, List<InputFile> files) {
    long maxColumns = files.stream().mapToLong(InputFile::bytes).sum() / MIN_BYTES_PER_COLUMN;
    if (maxColumns <= 1) {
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

  /** May choose a slower way, when DuckDB has failed on rows that match, or has lost some. */
  void afterFailure() {}

  /** The query for a value of each column, which fails if one that is required is missing. */
  final String select(Schema schema, List<String> values, String from) {
    StringJoiner query = new StringJoiner(", ", "SELECT ", " FROM " + from);
    for (int i = 0; i < values.size(); i++) {
      Field field = schema.fields().get(i);
      String value =
          reading.isRequired(ColumnPath.of(field.name()), field)
              ? "coalesce(" + values.get(i) + ", error('missing'))"
              : values.get(i);
      query.add(value + " AS " + Staging.column(i));
    }
    return query.toString();
  }

  /** A path in the scratch folder that lasts until the text is converted. */
  final Path newCopy() {
    Path copy = database.newScratchPath(".txt");
    copies.add(copy);
    return copy;
  }

  /** The files as plain UTF-8. */
  final List<RecordFile> unpacked(List<? extends TextFile> texts) {
    return Parallel.map(texts, database.resources().threads(), this::unpacked);
  }

  private RecordFile unpacked(TextFile text) {
    Charset encoding = reading.options().encoding();
    if (encoding.equals(UTF_8)) {
      Path path = text.file.unpacked(database).path();
      if (text.file.gzipped()) {
        copies.add(path);
      }
      return new RecordFile(path, 0);
    }
    Path copy = newCopy();
    try (Reader from = text.open(encoding.newDecoder());
        Writer to = Files.newBufferedWriter(copy)) {
      from.transferTo(to);
    } catch (IOException e) {
      throw InputFile.unreadable(text.file.name(), e);
    }
    return new RecordFile(copy, 0);
  }

  final Optional<StagedInput> convert(TextInput text, Function<Schema, List<Plan>> planner) {
    boolean inOrder =
        reading.target().exactOrder()
            || text.files().stream().mapToLong(file -> file.file.bytes()).sum()
                <= EXACT_ORDER_BYTES;
    List<Plan> previous = List.of();
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      lookAhead();
      Schema schema = new Matching(reading).schemaFor(text.offers(profile));
      List<Plan> plans = planner.apply(schema);
      if (plans.isEmpty() || plans.equals(previous)) {
        break;
      }
      PlainCheck check = new PlainCheck(plans);
      List<Scan.File> files;
      try (check) {
        files = convert(schema, plans, check, inOrder);
      }
      if (!check.refused().isEmpty()) {
        check.refused().forEach(Plan::learn);
        profile.finish();
      } else if (check.agreesWith(files)) {
        return Optional.of(staged(schema, files));
      } else {
        afterFailure();
      }
      outputs.forEach(database::discard);
      previous = plans;
    }
    return Optional.empty();
  }

  /** Gives a file for each plan, until one fails or the check does. */
  private List<Scan.File> convert(
      Schema schema, List<Plan> plans, PlainCheck check, boolean inOrder) {
    List<Scan.File> files = new ArrayList<>();
    for (int i = 0; i < plans.size() && !check.hasFailed(); i++) {
      Path path = database.newScratchPath(".parquet");
      outputs.add(path);
      try {
        database.execute(
            Staging.copy(database.resources(), schema, plans.get(i).query(), path, inOrder),
            done -> database.listener().progress("Reading", (files.size() + done) / plans.size()),
            check::hasFailed);
      } catch (SqlFailure e) {
        if (Thread.currentThread().isInterrupted()) {
          throw e;
        }
        break;
      }
      files.add(Footer.read(path.toString(), path).file());
    }
    return files;
  }

  private StagedInput staged(Schema schema, List<Scan.File> files) {
    note(new DataType.Struct(schema.fields()), profile);
    return new StagedInput(schema, Staging.scans(files, schema), true);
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
      if (Types.isNumeric(field.type()) && !part.scalars().groupings().isEmpty()) {
        reading.note(ScalarEncoder.READ_AS_GROUPS, part.path());
      }
      if (new PlainMoments(reading, part, field).isReadAsUtc()) {
        reading.note(Conversion.READ_AS_UTC, part.path());
      }
      note(field.type(), part);
    }
  }
}
