package dev.tarn.engine.write;

import dev.tarn.engine.sql.Scan;
import dev.tarn.engine.sql.Sql;
import dev.tarn.format.MetaColumn;
import dev.tarn.format.Snapshot;
import dev.tarn.layout.Ordering;
import dev.tarn.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.SchemaElement;

/** Finds out whether the row groups that text was converted to can enter a table as they are. */
record ConvertedRows(Snapshot snapshot, List<MetaColumn> metaColumns, Assembler assembler) {
  /** Smaller groups are worth merging, and quickly written anew. */
  private static final long MIN_MEAN_GROUP = 512 << 10;

  /** Very wide rows make large groups, and somewhat uneven files cost less than writing twice. */
  private static final int MIN_GROUPS_PER_FILE = 2;

  /** All of a job's row groups, or none. */
  List<Piece> pieces(Job job) {
    if (!job.source().isConverted() || job.source().bytes() < MIN_MEAN_GROUP || !staysAsItIs(job)) {
      return List.of();
    }
    List<SchemaElement> all = assembler.model(job).unnamedColumns();
    List<SchemaElement> wanted = all.subList(metaColumns.size(), all.size());
    List<Piece> pieces = new ArrayList<>();
    for (Scan.File file : job.source().files()) {
      Footer footer = Footer.read(file.location().toPath());
      if (!footer.unnamedColumns().equals(wanted)) {
        return List.of();
      }
      List<Boolean> required = new ArrayList<>(Collections.nCopies(metaColumns.size(), false));
      required.addAll(footer.required());
      footer.rowGroups().forEach(group -> pieces.add(new Piece(file, group, required, false)));
    }
    long bytes = Piece.bytes(pieces);
    long largest = Assembler.largestGroup(job.sizes(), bytes, MIN_GROUPS_PER_FILE);
    return bytes >= MIN_MEAN_GROUP * pieces.size()
            && pieces.stream()
                .allMatch(
                    piece ->
                        piece.bytes() <= largest
                            && piece.required().equals(pieces.get(0).required()))
        ? pieces
        : List.of();
  }

  private boolean staysAsItIs(Job job) {
    return job.ordering() instanceof Ordering.AsArrived
        && snapshot.partitionFields().isEmpty()
        && snapshot.buckets().isEmpty()
        && metaColumns.stream().allMatch(MetaPages.Text::suits)
        && columns(job.source().schema()).equals(columns(snapshot.definition().schema()));
  }

  private static List<List<String>> columns(Schema schema) {
    return schema.fields().stream()
        .map(field -> List.of(field.name(), Sql.type(field.type())))
        .toList();
  }
}
