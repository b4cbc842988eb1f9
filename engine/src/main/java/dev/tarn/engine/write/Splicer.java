package dev.tarn.engine.write;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.tarn.core.Location;
import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.engine.write.MetaPages.Text;
import dev.tarn.engine.write.WriteTask.Target;
import dev.tarn.format.DataFile;
import dev.tarn.format.MetaColumn;
import dev.tarn.format.Partition;
import dev.tarn.format.Snapshot;
import dev.tarn.plan.FileSizes;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * Bin-packs by copying the row groups that a rewrite would not improve, without decoding them. The
 * rows of the other files are written anew, and follow them.
 */
final class Splicer {
  /** Smaller chunks compress worse and read more slowly than they would once merged. */
  private static final long MIN_MEAN_CHUNK = 64 << 10;

  /** The other rows leave their place, which would blur the bounds of files if they were many. */
  private static final double MIN_COPIED = 0.75;

  private static final int MIN_GROUPS_PER_FILE = 4;
  private static final Set<Encoding> KNOWN_TO_ALL =
      EnumSet.of(
          Encoding.PLAIN,
          Encoding.PLAIN_DICTIONARY,
          Encoding.RLE,
          Encoding.BIT_PACKED,
          Encoding.RLE_DICTIONARY);

  private final Database database;
  private final Location table;
  private final Snapshot snapshot;
  private final StoredRows stored;
  private final List<MetaColumn> metaColumns;
  private @Nullable Footer model;

  /** The files that were made, and the jobs that must be written in the usual way. */
  record Result(List<DataFile> files, List<Job> left) {}

  /**
   * One row group.
   *
   * @param required for each element of its file's schema, whether it is stored without nulls. Its
   *     pages depend on that, so only groups that agree can share a file
   */
  private record Piece(Scan.File file, RowGroup group, List<Boolean> required, boolean foreign) {
    long bytes() {
      return group.getColumns().stream()
          .mapToLong(chunk -> chunk.getMeta_data().getTotal_compressed_size())
          .sum();
    }
  }

  private record Output(Job job, Location location, List<Piece> pieces) {}

  Splicer(
      Database database,
      Location table,
      Snapshot snapshot,
      StoredRows stored,
      List<MetaColumn> metaColumns) {
    this.database = database;
    this.table = table;
    this.snapshot = snapshot;
    this.stored = stored;
    this.metaColumns = metaColumns;
  }

  Result run(List<Job> jobs, Function<Partition, Location> names) {
    int threads = database.resources().threads();
    List<List<Piece>> pieces =
        Parallel.map(
            jobs,
            threads,
            job -> job.packing().map(packing -> pieces(job, packing)).orElse(List.of()));
    List<Job> left = new ArrayList<>();
    List<Output> outputs = new ArrayList<>();
    long rows = 0;
    for (int i = 0; i < jobs.size(); i++) {
      Job job = jobs.get(i);
      if (pieces.get(i).isEmpty()) {
        left.add(job);
        continue;
      }
      rows += job.source().rows();
      for (List<Piece> own : cut(pieces.get(i), job.sizes())) {
        outputs.add(new Output(job, names.apply(job.partition().orElseThrow()), own));
      }
    }
    List<DataFile> files = Parallel.map(outputs, threads, this::publish);
    TableWriter.requireRows(files, rows);
    return new Result(files, left);
  }

  /** The row groups of a job's new files; none if too few could be copied. */
  private List<Piece> pieces(Job job, Job.Packing packing) {
    long bytes = FileSizes.bytes(packing.files());
    long smallest = MIN_MEAN_CHUNK * job.source().schema().leaves().size();
    List<DataFile> large =
        packing.files().stream().filter(file -> file.bytes() >= smallest).toList();
    if (database.workers().isPresent() || FileSizes.bytes(large) < MIN_COPIED * bytes) {
      return List.of();
    }
    long largest =
        job.sizes().count(bytes) == 1 ? Long.MAX_VALUE : job.sizes().target() / MIN_GROUPS_PER_FILE;
    Map<DataFile, List<Piece>> healthy = new LinkedHashMap<>();
    for (DataFile file : large) {
      packing
          .scans()
          .verbatim(file)
          .ifPresent(plain -> healthy.put(file, healthyPieces(plain, model(job), largest)));
    }
    List<Piece> pieces =
        healthy.values().stream()
            .flatMap(List::stream)
            .collect(groupingBy(Piece::required))
            .values()
            .stream()
            .filter(alike -> bytes(alike) >= MIN_COPIED * bytes)
            .findAny()
            .orElse(List.of());
    if (pieces.isEmpty()) {
      return pieces;
    }
    List<Boolean> required = pieces.get(0).required();
    List<DataFile> rest =
        packing.files().stream()
            .filter(
                file ->
                    healthy.getOrDefault(file, List.of()).stream()
                        .noneMatch(piece -> piece.required().equals(required)))
            .toList();
    List<Piece> all = new ArrayList<>(pieces);
    if (!rest.isEmpty()) {
      all.addAll(written(packing.scans().read(rest), model(job), required, largest));
    }
    return all.stream().allMatch(piece -> piece.required().equals(required)) ? all : List.of();
  }

  /**
   * The rows in new groups, which are stored without nulls where the others are, if they can be.
   */
  private List<Piece> written(Source rows, Footer wanted, List<Boolean> required, long largest) {
    RowSize size = RowSize.guess(rows, metaColumns.size());
    long groupRows =
        Math.min(
            size.groupRows(database.resources()), Math.max(1, (long) (largest / size.stored())));
    // DuckDB leaves out the nulls' levels where a lone file's statistics show none; try hides
    // those.
    List<SchemaElement> elements = wanted.columns();
    String columns =
        wanted.topLevel().stream()
            .map(
                i ->
                    (required.get(i) ? "%1$s" : "try(%1$s) AS %1$s")
                        .formatted(Sql.name(elements.get(i).getName())))
            .collect(joining(", "));
    Path first = write(query(rows), groupRows);
    Path path =
        write(
            "SELECT %s FROM read_parquet(%s, hive_partitioning = false)"
                .formatted(columns, Sql.file(first.toString())),
            groupRows);
    database.discard(first);
    Footer footer = Footer.read(path);
    Scan.File file = database.describeFile(path);
    List<Boolean> found = footer.columns().equals(wanted.columns()) ? required(footer) : List.of();
    return footer.rowGroups().stream().map(group -> new Piece(file, group, found, false)).toList();
  }

  private List<Boolean> required(Footer footer) {
    List<Boolean> stored = footer.required();
    return IntStream.range(0, stored.size()).mapToObj(i -> stored.get(i) && !isRemade(i)).toList();
  }

  /** Whether a column is one of the meta columns that name a row's file. */
  private boolean isRemade(int column) {
    return column < metaColumns.size() && !metaColumns.get(column).carried();
  }

  private static long bytes(List<Piece> pieces) {
    return pieces.stream().mapToLong(Piece::bytes).sum();
  }

  /** The footer of a file without rows, as Tarn would write it into this table. */
  private synchronized Footer model(Job job) {
    if (model == null) {
      model = Footer.read(write(query(job.source().slice(0, 0)), JobPlanner.PROBE_ROWS));
    }
    return model;
  }

  private String query(Source rows) {
    Target nowhere = new Target(table.resolve("pieces"), Partition.NONE, 0, 1);
    return stored.query(rows.sql(), StoredRows.Origin.TABLE, List.of(nowhere), false);
  }

  private Path write(String query, long groupRows) {
    Path path = database.newScratchPath(".parquet");
    database.execute(
        "COPY (%s) TO %s (%s)"
            .formatted(
                query, Sql.text(path.toString()), String.join(", ", stored.options(groupRows))));
    try {
      new FixedColumns(snapshot.definition().schema()).convert(path);
    } catch (IOException e) {
      throw TaskRunner.failure(Location.of(path), e);
    }
    return path;
  }

  /** All of a file's row groups, or none. Only these two writers' statistics are relied on. */
  private List<Piece> healthyPieces(Scan.File file, Footer wanted, long largest) {
    Footer footer = database.withFile(file, Footer::read);
    boolean foreign = !footer.writer().equals(wanted.writer());
    if (!footer.writer().matches("(DuckDB|parquet-mr version 1\\.[1-9]\\d)\\b.*")
        || !footer.columns().equals(wanted.columns())) {
      return List.of();
    }
    List<Boolean> required = required(footer);
    List<Piece> pieces =
        footer.rowGroups().stream()
            .map(group -> new Piece(file, group, required, foreign))
            .toList();
    long chunks = footer.rowGroups().stream().mapToLong(RowGroup::getColumnsSize).sum();
    return footer.dataBytes() >= MIN_MEAN_CHUNK * chunks
            && pieces.stream().allMatch(piece -> piece.bytes() <= largest && isUsual(piece.group()))
        ? pieces
        : List.of();
  }

  private boolean isUsual(RowGroup group) {
    return group.getNum_rows() > 0
        && IntStream.range(0, group.getColumnsSize())
            .allMatch(
                i -> {
                  ColumnChunk chunk = group.getColumns().get(i);
                  ColumnMetaData column = chunk.getMeta_data();
                  return !chunk.isSetCrypto_metadata()
                      && !chunk.isSetFile_path()
                      && column.getCodec() == CompressionCodec.ZSTD
                      && KNOWN_TO_ALL.containsAll(column.getEncodings())
                      // A rewrite would fill the gaps in a meta column.
                      && (i >= metaColumns.size() || hasNoNulls(column));
                });
  }

  private static boolean hasNoNulls(ColumnMetaData column) {
    return column.isSetStatistics()
        && column.getStatistics().isSetNull_count()
        && column.getStatistics().getNull_count() == 0;
  }

  /** Even runs of row groups, one for each file. */
  private static List<List<Piece>> cut(List<Piece> pieces, FileSizes sizes) {
    long total = bytes(pieces);
    Map<Integer, List<Piece>> files = new TreeMap<>();
    long before = 0;
    for (Piece piece : pieces) {
      int file = (int) ((before + piece.bytes() / 2.0) / total * sizes.count(total));
      files.computeIfAbsent(file, unseen -> new ArrayList<>()).add(piece);
      before += piece.bytes();
    }
    return List.copyOf(files.values());
  }

  private DataFile publish(Output output) {
    Location location = output.location();
    Path draft = TaskRunner.draft(database, location);
    try {
      Footer footer =
          model(output.job())
              .withGroups(
                  output.pieces().get(0).required(),
                  output.pieces().stream().map(Piece::group).toList());
      try (FileChannel out =
          FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        Footer.begin(out);
        output
            .pieces()
            .forEach(
                piece ->
                    database.withFile(
                        piece.file(), from -> copy(piece.group(), from, out, location)));
        footer.conformTo(snapshot.shape());
        footer.writeAfterMovedData(out);
      }
      FileStats stats = new FileStats(snapshot.definition().schema());
      DataFile file =
          new DataFile(
              location,
              footer.rows(),
              Files.size(draft),
              output.job().partition().orElseThrow(),
              output.pieces().stream().anyMatch(Piece::foreign)
                  ? stats.ofForeign(database, draft, footer)
                  : stats.of(database, draft, footer),
              DataFile.Pending.NONE);
      database.storage().upload(draft, location);
      return file;
    } catch (IOException e) {
      throw TaskRunner.failure(location, e);
    } finally {
      database.discard(draft);
    }
  }

  private RowGroup copy(RowGroup group, Path from, FileChannel out, Location location) {
    try (FileChannel in = FileChannel.open(from)) {
      long start = out.position();
      List<ColumnChunk> chunks = new ArrayList<>();
      for (ColumnChunk chunk : group.getColumns()) {
        int i = chunks.size();
        if (isRemade(i)) {
          Text text = Text.of(metaColumns.get(i), table, location);
          chunks.add(
              new MetaPages(text, 0, (int) group.getNum_rows())
                  .writeTo(out, metaColumns.get(i).name()));
        } else {
          chunks.add(Chunks.move(chunk, in, out));
        }
      }
      Chunks.regroup(group, chunks, start, out);
      return group;
    } catch (IOException e) {
      throw TaskRunner.failure(location, e);
    }
  }
}
