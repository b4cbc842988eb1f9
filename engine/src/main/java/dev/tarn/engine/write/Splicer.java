package dev.tarn.engine.write;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.tarn.engine.read.Source;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.DataFile;
import dev.tarn.plan.FileSizes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * Finds the row groups that a bin-pack would not improve, so that they can be copied. The rows of
 * the other files are written anew, and follow them.
 */
record Splicer(Database database, int metaColumns, Assembler assembler) {
  /** With fewer, the files would not come out even. */
  private static final int MIN_GROUPS_PER_FILE = 4;

  /** Smaller chunks compress worse and read more slowly than they would once merged. */
  private static final long MIN_MEAN_CHUNK = 64 << 10;

  /** The other rows leave their place, which would blur the bounds of files if they were many. */
  private static final double MIN_COPIED = 0.75;

  private static final Set<Encoding> KNOWN_TO_ALL =
      EnumSet.of(
          Encoding.PLAIN,
          Encoding.PLAIN_DICTIONARY,
          Encoding.RLE,
          Encoding.BIT_PACKED,
          Encoding.RLE_DICTIONARY);

  /** The row groups of a job's new files; none if too few could be copied. */
  List<Piece> pieces(Job job) {
    return job.packing().map(packing -> pieces(job, packing)).orElse(List.of());
  }

  private List<Piece> pieces(Job job, Job.Packing packing) {
    long bytes = FileSizes.bytes(packing.files());
    long smallest = MIN_MEAN_CHUNK * job.source().schema().leaves().size();
    List<DataFile> large =
        packing.files().stream().filter(file -> file.bytes() >= smallest).toList();
    if (database.workers().isPresent() || FileSizes.bytes(large) < MIN_COPIED * bytes) {
      return List.of();
    }
    long largest = Assembler.largestGroup(job.sizes(), bytes, MIN_GROUPS_PER_FILE);
    Map<DataFile, List<Piece>> healthy = new LinkedHashMap<>();
    for (DataFile file : large) {
      packing
          .scans()
          .verbatim(file)
          .ifPresent(
              plain -> healthy.put(file, healthyPieces(plain, assembler.model(job), largest)));
    }
    List<Piece> pieces =
        healthy.values().stream()
            .flatMap(List::stream)
            .collect(groupingBy(Piece::required))
            .values()
            .stream()
            .filter(alike -> Piece.bytes(alike) >= MIN_COPIED * bytes)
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
      all.addAll(written(packing.scans().read(rest), assembler.model(job), required, largest));
    }
    return all.stream().allMatch(piece -> piece.required().equals(required)) ? all : List.of();
  }

  /**
   * The rows in new groups, which are stored without nulls where the others are, if they can be.
   */
  private List<Piece> written(Source rows, Footer wanted, List<Boolean> required, long largest) {
    RowSize size = RowSize.guess(rows, metaColumns);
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
    Path first = assembler.write(assembler.query(rows), groupRows);
    Path path =
        assembler.write(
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
    return IntStream.range(0, stored.size())
        .mapToObj(i -> stored.get(i) && !assembler.isMade(i))
        .toList();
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
                      && (i >= metaColumns || hasNoNulls(column));
                });
  }

  private static boolean hasNoNulls(ColumnMetaData column) {
    return column.isSetStatistics()
        && column.getStatistics().isSetNull_count()
        && column.getStatistics().getNull_count() == 0;
  }
}
