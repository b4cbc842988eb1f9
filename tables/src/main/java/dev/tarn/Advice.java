package dev.tarn;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.TarnException;
import dev.tarn.layout.Layout;
import dev.tarn.layout.Ordering;
import dev.tarn.layout.PartitionField;
import dev.tarn.layout.SortField;
import dev.tarn.layout.TableDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The layouts under which a workload would read least. Shares are of the rows, from 0 to 1, and
 * averaged over the statements that could be used.
 *
 * @param name the table's, or the input file's without its ending
 * @param table empty when the advice is for an input file
 * @param currentReadShare by the table's statistics; for an input file, predicted for no layout
 * @param files those that the table has, or that a load with no layout would write
 * @param bytes what a rewrite or load has to read
 * @param candidates the best first
 * @param statements all that the workload holds, repeats included
 * @param columnUse for each column, the share of the reads that filter on it
 */
public record Advice(
    Format format,
    String name,
    Optional<TableDefinition> table,
    double currentReadShare,
    int files,
    long rows,
    long bytes,
    ByteSize targetFileSize,
    List<Candidate> candidates,
    int statements,
    List<Unused> unused,
    Map<String, Double> columnUse,
    List<String> notes) {

  /** A smaller gain is within what a prediction can miss by. */
  private static final double WORTHWHILE = 0.8;

  /**
   * A layout, and what a full rewrite would leave.
   *
   * @param eventTime the column that a new Hudi table needs as its event time for these partitions
   * @param storable false for a z-order within a Delta table's partitions, which is given to each
   *     optimize instead
   */
  public record Candidate(
      Layout layout,
      Optional<String> eventTime,
      boolean storable,
      double predictedReadShare,
      int partitions,
      int files,
      long bytes) {}

  /** A statement that says nothing about the layout, at the line where it first stands. */
  public record Unused(int line, String text, int count, String reason) {}

  /** Whether no candidate would spare the workload a fifth of what it reads today. */
  public boolean goodEnough() {
    return candidates.isEmpty()
        || candidates.get(0).predictedReadShare() >= WORTHWHILE * currentReadShare;
  }

  /** The statements that could not be used, repeats included. */
  public int unusedStatements() {
    return unused.stream().mapToInt(Unused::count).sum();
  }

  /** The table's partition fields that a candidate does without. */
  public List<PartitionField> dropped(Candidate candidate) {
    return without(present().partitions(), candidate.layout().partitions());
  }

  /** The partition fields that a candidate adds. */
  public List<PartitionField> added(Candidate candidate) {
    return without(candidate.layout().partitions(), present().partitions());
  }

  private Layout present() {
    return table.map(TableDefinition::layout).orElse(Layout.NONE);
  }

  private static List<PartitionField> without(List<PartitionField> all, List<PartitionField> some) {
    return all.stream().filter(field -> !some.contains(field)).toList();
  }

  /**
   * The change that stores a candidate in the table. It ends in CONFLICT if the table has been
   * altered since the advice.
   */
  public Alteration alteration(Candidate candidate) {
    if (table.isEmpty()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "an input file has no layout to change. Load it into a table with the advised layout.");
    } else if (!candidate.storable()) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "a partitioned Delta table cannot store a z-order. Run the optimize command that advise prints without --apply, or load the rows into a clustered table.");
    }
    Layout layout = candidate.layout();
    Alteration change =
        new Alteration()
            .expecting(table.get())
            .clusteredBy(layout.clusteredBy().toArray(String[]::new))
            .zorderBy(layout.zorderBy().toArray(String[]::new))
            .columnWeights(layout.columnWeights().toArray(String[]::new))
            .sortOrder(layout.sortOrder().stream().map(SortField::toString).toArray(String[]::new));
    dropped(candidate).forEach(field -> change.dropPartition(field.call()));
    added(candidate).forEach(field -> change.addPartition(field.toString()));
    if (!targetFileSize.equals(table.get().fileSize())) {
      change.targetFileSize(targetFileSize);
    }
    return layout.ordering().equals(Ordering.NONE) ? change.noClustering() : change;
  }
}
