package dev.tarn;

import static java.util.stream.Collectors.joining;

import dev.tarn.Advice.Candidate;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Faults;
import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.input.Inputs;
import dev.tarn.engine.input.Target;
import dev.tarn.engine.query.WorkloadReader;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.write.LayoutProbe;
import dev.tarn.filter.Pruner;
import dev.tarn.format.DataFile;
import dev.tarn.format.MetaColumn;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableFormat;
import dev.tarn.format.TableStore;
import dev.tarn.format.TarnProperties;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Feature;
import dev.tarn.layout.Layout;
import dev.tarn.layout.LayoutRules;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.Transform;
import dev.tarn.plan.Arrangement;
import dev.tarn.plan.FileSizes;
import dev.tarn.plan.LayoutSearch;
import dev.tarn.plan.Partitionings;
import dev.tarn.plan.Simulation;
import dev.tarn.plan.Workload;
import dev.tarn.schema.Field;
import dev.tarn.schema.Names;
import dev.tarn.storage.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One advice: reads the workload, searches on a sample, and measures the layouts that are left. */
final class Advisor {
  /** Filters on further columns are taken to open every file. */
  private static final int SAMPLED_COLUMNS = 16;

  private static final int MAX_CANDIDATES = 4;
  private static final double AS_GOOD = 0.95;
  private static final int REASONS_IN_ERROR = 5;

  /** With fewer files than this, their number limits a layout more than its columns do. */
  private static final int FEW_FILES = 8;

  private final Database database;
  private final Handle table;
  private final Snapshot snapshot;
  private final boolean isNew;
  private final FileSizes sizes;
  private final LayoutChoices choices;
  private final Pruner pruner;
  private final List<String> notes = new ArrayList<>();

  private Advisor(
      Database database, Handle table, Snapshot snapshot, boolean isNew, AdviseOptions options) {
    this.database = database;
    this.table = table;
    this.snapshot = snapshot;
    this.isNew = isNew;
    sizes = FileSizes.of(options.targetFileSize.orElse(snapshot.definition().fileSize()));
    choices = new LayoutChoices(table, snapshot, isNew);
    pruner = new Pruner(snapshot.definition().schema());
  }

  static Advice advise(
      Tarn tarn, Database database, String subject, Input queries, AdviseOptions options) {
    Faults faults = new Faults();
    options.targetFileSize.ifPresent(size -> LayoutRules.checkFileSize(size, faults));
    Optional<Handle> found = new Places(tarn).asInput(subject);
    if (found.isPresent()
        && options.format.filter(format -> format != found.get().format()).isPresent()) {
      faults.add(
          subject
              + " is in the "
              + found.get().format().title()
              + " format. Leave out --format, which is for input files.");
    }
    faults.throwIfAny(ErrorCode.INVALID_USAGE);
    String text = WorkloadReader.text(tarn.storage(), queries);
    if (found.isEmpty()) {
      return onInput(tarn, database, subject, text, options);
    }
    Handle table = found.get();
    Snapshot snapshot = table.allowing(table.store().current(), Operation.OPTIMIZE);
    List<String> names =
        List.of(
            snapshot.name().orElse(table.location().name()),
            table.location().name(),
            Names.unquote(subject.substring(subject.lastIndexOf('.') + 1)));
    return new Advisor(database, table, snapshot, false, options)
        .advise(text, names, options, () -> LayoutProbe.ofTable(database, snapshot));
  }

  /** An empty table in the scratch folder tells what the format's files would look like. */
  private static Advice onInput(
      Tarn tarn, Database database, String input, String queries, AdviseOptions options) {
    Location path = tarn.storage().store().locate(input);
    if (!input.matches("(?s).*[*?\\[{].*") && !tarn.storage().exists(path)) {
      throw new TarnException(
          ErrorCode.TABLE_NOT_FOUND,
          "there is no table and no input file at " + input + ". Check the path or name.");
    }
    Format format = options.format.orElse(Format.DEFAULT);
    TableFormat adapter = Formats.adapter(new Storage(), format);
    Target target =
        new Target(
            Optional.empty(),
            Target.Fit.EXACT,
            adapter::storableName,
            adapter::storableType,
            (from, to) -> false,
            List.of());
    Source rows =
        Source.of(
            database, Inputs.stage(database, List.of(Input.path(input)), options.reading, target));
    Location scratch = Location.of(database.newScratchPath(""));
    TableStore store =
        adapter.create(
            scratch, NewTable.define(format, adapter, rows.schema(), new TableOptions()));
    Snapshot empty = store.current();
    String stem = path.name().split("[.*?\\[{]", 2)[0];
    return new Advisor(database, new Handle(scratch, format, adapter, store), empty, true, options)
        .advise(
            queries,
            List.of(stem.isEmpty() ? path.parent().name() : stem),
            options,
            () -> LayoutProbe.ofInput(database, empty, metaColumns(store, empty), rows));
  }

  private static List<MetaColumn> metaColumns(TableStore store, Snapshot empty) {
    if (empty.shape().metaColumns().isEmpty()) {
      return List.of();
    }
    try (Transaction transaction = store.begin(empty, Operation.APPEND, List.of())) {
      List<MetaColumn> columns = transaction.metaColumns();
      transaction.abort();
      return columns;
    }
  }

  private Advice advise(
      String queries, List<String> names, AdviseOptions options, Supplier<LayoutProbe> rows) {
    database.listener().progress("Reading queries", 0);
    WorkloadReader.Result read =
        WorkloadReader.read(
            database,
            snapshot.definition().schema(),
            queries,
            Stream.concat(
                    Stream.of("t"),
                    options
                        .tableName
                        .map(name -> Stream.of(name, name.substring(name.lastIndexOf('.') + 1)))
                        .orElse(names.stream()))
                .toList());
    Workload workload = requireUsable(read);
    List<DataFile> files = isNew ? List.of() : snapshot.files();
    double current = workload.readShare(pruner, files);
    int fileCount = files.size();
    long rowCount = FileSizes.rows(files);
    long bytes = FileSizes.bytes(files);
    List<Candidate> candidates = List.of();
    if (!isNew && RewritePlanner.sizes(snapshot, Optional.empty()).target() == Long.MAX_VALUE) {
      notes.add(
          snapshot.buckets().isPresent()
              ? "A bucket index decides each row's file, so no other layout changes which files are read."
              : "Rows stay in their files on a merge-on-read table, unless it has the property "
                  + TarnProperties.MERGE_FILE_GROUPS
                  + "=true.");
    } else {
      LayoutProbe probe = rows.get();
      if (probe.rows() == 0) {
        throw new TarnException(
            ErrorCode.INVALID_INPUT,
            "there are no rows to try layouts on. Give a table or an input file that has some.");
      }
      database.listener().progress("Sampling", 0);
      Simulation simulation = probe.sample(sampled(workload), sizes.count(probe.bytes()));
      candidates = candidates(probe, simulation, workload);
      if (isNew) {
        Arrangement none = new Arrangement(List.of(), Ordering.NONE);
        Candidate plain = predict(none, probe.measure(none, sizes), simulation, workload);
        current = plain.predictedReadShare();
        fileCount = plain.files();
        rowCount = probe.rows();
        bytes = probe.bytes();
      }
      note(candidates, fileCount);
    }
    return new Advice(
        table.format(),
        names.get(0),
        isNew ? Optional.empty() : Optional.of(Description.shown(snapshot.definition())),
        current,
        fileCount,
        rowCount,
        bytes,
        new ByteSize(sizes.target()),
        candidates,
        read.statements(),
        read.unused().stream()
            .map(each -> new Advice.Unused(each.line(), each.text(), each.count(), each.reason()))
            .toList(),
        workload.usage(),
        List.copyOf(notes));
  }

  private static Workload requireUsable(WorkloadReader.Result read) {
    if (read.workload().reads().isEmpty()) {
      throw new TarnException(
          ErrorCode.INVALID_QUERY,
          (read.statements() == 0
                  ? "the queries hold no statement"
                  : "none of the "
                      + read.statements()
                      + " statements has a filter that could skip files")
              + ". Give SELECT statements, or filters such as id = 5."
              + read.unused().stream()
                  .limit(REASONS_IN_ERROR)
                  .map(each -> "\n  line " + each.line() + ": " + each.reason())
                  .collect(joining()));
    }
    return read.workload();
  }

  private List<Field> sampled(Workload workload) {
    return Stream.concat(
            workload.usage().keySet().stream().limit(SAMPLED_COLUMNS),
            snapshot.partitionFields().stream().map(PartitionField::column))
        .distinct()
        .map(snapshot.definition().schema()::field)
        .toList();
  }

  private List<Candidate> candidates(LayoutProbe probe, Simulation simulation, Workload workload) {
    database.listener().progress("Simulating", 0);
    int threads = database.resources().threads();
    List<Arrangement> finalists =
        LayoutSearch.finalists(
            simulation,
            workload,
            new LayoutSearch.Problem(
                probe.rows(), probe.bytes(), sizes, snapshot.partitionFields(), choices::allows),
            (trials, score) -> Parallel.map(trials, threads, score));
    database.listener().progress("Measuring", 0);
    List<Candidate> measured =
        Parallel.map(
                finalists.stream().limit(MAX_CANDIDATES).toList(),
                threads,
                each -> candidate(each, probe, simulation, workload))
            .stream()
            .flatMap(Optional::stream)
            .sorted(
                Comparator.comparingDouble(Candidate::predictedReadShare)
                    .thenComparingInt(Advisor::complexity))
            .toList();
    return measured.stream()
        .filter(each -> measured.stream().noneMatch(other -> winsByChance(each, other)))
        .toList();
  }

  /** One file more or less can put a layout just ahead of a simpler one that is as good. */
  private static boolean winsByChance(Candidate one, Candidate simpler) {
    return complexity(one) > complexity(simpler)
        && one.predictedReadShare() < simpler.predictedReadShare()
        && one.predictedReadShare() > AS_GOOD * simpler.predictedReadShare();
  }

  private static int complexity(Candidate candidate) {
    // Buckets count twice, as they serve no range of their column.
    return candidate.layout().partitions().stream()
            .mapToInt(field -> field.transform() instanceof Transform.Bucket ? 2 : 1)
            .sum()
        + candidate.layout().ordering().columns().size();
  }

  /** Empty if it has partitions that the table could do without, and they turn out tiny. */
  private Optional<Candidate> candidate(
      Arrangement arrangement, LayoutProbe probe, Simulation simulation, Workload workload) {
    LayoutProbe.Measured measured = measure(arrangement, probe, simulation);
    boolean chosen =
        !arrangement.partitions().isEmpty()
            && (isNew || Feature.CHANGING_PARTITIONS.isIn(table.format()));
    return chosen && !Partitionings.areLarge(measured.parts(), measured.rowBytes(), sizes)
        ? Optional.empty()
        : Optional.of(predict(arrangement, measured, simulation, workload));
  }

  /** Hashing every row takes longer than all the rest, and the sample tells buckets' sizes well. */
  private LayoutProbe.Measured measure(
      Arrangement arrangement, LayoutProbe probe, Simulation simulation) {
    List<PartitionField> fields = arrangement.partitions();
    if (fields.size() != 1 || !(fields.get(0).transform() instanceof Transform.Bucket)) {
      return probe.measure(arrangement, sizes);
    }
    double rowBytes =
        probe.measure(new Arrangement(List.of(), arrangement.ordering()), sizes).rowBytes();
    return new LayoutProbe.Measured(
        simulation.estimate(fields, probe.rows(), Math.round(rowBytes * probe.rows()), sizes),
        rowBytes);
  }

  private Candidate predict(
      Arrangement arrangement,
      LayoutProbe.Measured measured,
      Simulation simulation,
      Workload workload) {
    Layout layout = choices.spell(arrangement);
    List<Simulation.Part> parts = measured.parts();
    List<DataFile> files =
        simulation.files(arrangement, parts).stream()
            .map(file -> choices.asStored(file, layout))
            .toList();
    return new Candidate(
        layout,
        choices.eventTime(layout),
        choices.isStorable(),
        workload.readShare(pruner, files),
        parts.size(),
        parts.stream().mapToInt(Simulation.Part::files).sum(),
        Math.round(parts.stream().mapToLong(Simulation.Part::rows).sum() * measured.rowBytes()));
  }

  private void note(List<Candidate> candidates, int filesToday) {
    if (candidates.isEmpty()) {
      notes.add("The format cannot order rows by any column that the workload filters on.");
      return;
    }
    int files = candidates.get(0).files();
    if (files < FEW_FILES) {
      notes.add(
          "At "
              + new ByteSize(sizes.target())
              + " a file the rows fill only "
              + files
              + (files == 1 ? " file" : " files")
              + ", which leaves little to skip. A smaller --target-file-size shows what more files would give.");
    }
    if (!isNew && filesToday > 2L * files) {
      notes.add(
          "Today's files are much smaller than the target. Small files skip more rows, but each costs a request, and optimize merges them.");
    }
    if (!choices.isStorable()) {
      notes.add(
          "Delta cannot store an order for a partitioned table, so later loads do not follow it. Repeat the optimize from time to time.");
    }
  }
}
