package dev.tarn;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Input;
import dev.tarn.core.Location;
import dev.tarn.core.ReadOptions;
import dev.tarn.core.ReadOptions.FileFormat;
import dev.tarn.core.TarnException;
import dev.tarn.engine.input.Inputs;
import dev.tarn.engine.input.Target;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The splits of plain files, which are read and checked as a load reads them. */
final class FileSplits extends SplitScan {
  private static final Pattern JSON = Pattern.compile("(?is).*\\.(jsonl?|ndjson)(\\.gz)?");

  private final ReadOptions options;
  private final Schema columns;

  FileSplits(Tarn tarn, String pathOrGlob, ReadOptions options, Schema columns) {
    super(tarn, pathOrGlob);
    this.options = options;
    this.columns = columns;
  }

  static Schema infer(Database database, String pathOrGlob, ReadOptions options) {
    return Inputs.stage(
            database,
            List.of(Input.path(pathOrGlob)),
            options,
            target(Optional.empty(), Target.Fit.EXACT))
        .schema();
  }

  private static Target target(Optional<Schema> columns, Target.Fit fit) {
    return new Target(columns, fit, name -> name, type -> type, (from, to) -> false, List.of());
  }

  @Override
  List<Split> plan(Optional<String> where, ByteSize size) {
    boolean local = Location.parse(name()).isLocal();
    List<Split.Candidate> files = new ArrayList<>();
    tarn()
        .withDatabase("listing " + name(), database -> Inputs.list(database, name()))
        .forEach(
            (file, bytes) -> {
              boolean parquet =
                  options
                      .format()
                      .map(FileFormat.PARQUET::equals)
                      .orElse(file.endsWith(".parquet"));
              files.add(new Split.Candidate(new Split.File(file, bytes), bytes, local && parquet));
            });
    if (files.isEmpty()) {
      throw new TarnException(
          ErrorCode.INVALID_INPUT,
          name() + " is a pipe, which a job cannot read again. Give files.");
    }
    return Split.plan(Optional.empty(), files, size);
  }

  @Override
  Opened open(Database database, Split split) {
    Set<Split.File> missing = new HashSet<>(split.files());
    Inputs.list(database, name())
        .forEach((file, bytes) -> missing.remove(new Split.File(file, bytes)));
    if (!missing.isEmpty()) {
      throw new TarnException(
          ErrorCode.INVALID_INPUT,
          missing.iterator().next().name()
              + " was changed or removed while the job ran. Run it again when the files are complete.");
    }
    // Any row of JSON may leave a key out, and so may all the rows of one split.
    boolean json =
        options
            .format()
            .map(FileFormat.JSONL::equals)
            .orElse(JSON.matcher(split.files().get(0).name()).matches());
    Set<Split.File> wanted = Set.copyOf(split.files());
    return new Opened(
        Source.of(
            database,
            Inputs.stage(
                database,
                List.of(Input.path(name())),
                options,
                target(Optional.of(columns), json ? Target.Fit.MERGE : Target.Fit.SUBSET),
                (file, bytes) -> wanted.contains(new Split.File(file, bytes)))),
        true);
  }
}
