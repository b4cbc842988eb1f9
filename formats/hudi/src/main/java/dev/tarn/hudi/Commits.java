package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import dev.tarn.format.DataFile;
import dev.tarn.layout.Ordering;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.avro.model.HoodieClusteringGroup;
import org.apache.hudi.avro.model.HoodieClusteringPlan;
import org.apache.hudi.avro.model.HoodieClusteringStrategy;
import org.apache.hudi.avro.model.HoodieCommitMetadata;
import org.apache.hudi.avro.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.avro.model.HoodieRequestedReplaceMetadata;
import org.apache.hudi.avro.model.HoodieSliceInfo;
import org.apache.hudi.avro.model.HoodieWriteStat;

/** Makes the bodies of a write's timeline files. */
final class Commits {
  /** In the place of the instant before, for the first file of a group. */
  static final String NO_COMMIT = "null";

  private Commits() {}

  static HoodieWriteStat stat(StoredFile file, long rows, String previous) {
    HoodieWriteStat stat = new HoodieWriteStat();
    // Readers take these counters as plain numbers, and fail on a null.
    for (String counter :
        List.of(
            "numDeletes",
            "numUpdateWrites",
            "numInserts",
            "totalWriteErrors",
            "totalLogRecords",
            "totalLogBlocks",
            "totalUpdatedRecordsCompacted",
            "totalCorruptLogBlock",
            "totalRollbackBlocks",
            "totalLogFilesCompacted",
            "totalLogSizeCompacted")) {
      stat.put(counter, 0L);
    }
    stat.setFileId(file.name().group());
    stat.setPartitionPath(file.partition());
    stat.setPath((file.partition().isEmpty() ? "" : file.partition() + "/") + file.name().text());
    stat.setPrevCommit(previous);
    stat.setNumWrites(rows);
    stat.setTotalWriteBytes(file.bytes());
    stat.setFileSizeInBytes(file.bytes());
    return stat;
  }

  static byte[] body(
      TableConfig table, String operation, List<HoodieWriteStat> written, Map<String, String> extra)
      throws IOException {
    return encode(
        table, new HoodieCommitMetadata(byPartition(written), false, extra, 1, operation));
  }

  static byte[] replacement(
      TableConfig table,
      String operation,
      List<HoodieWriteStat> written,
      Map<String, String> extra,
      Map<String, List<String>> replaced)
      throws IOException {
    return encode(
        table,
        new HoodieReplaceCommitMetadata(
            byPartition(written), false, extra, 1, operation, replaced));
  }

  /** The request of a replacement that no other engine should take up. */
  static byte[] request() throws IOException {
    return CommitBody.bytes(new HoodieRequestedReplaceMetadata(null, null, null, 1));
  }

  /** The request by which some of Hudi's readers tell clustering from an overwrite. */
  static byte[] clusteringRequest(
      TableFolder table, List<DataFile> inputs, int outputs, Ordering ordering) throws IOException {
    List<HoodieSliceInfo> slices = new ArrayList<>();
    for (DataFile file : inputs) {
      FileName name = FileName.of(file.location());
      slices.add(
          new HoodieSliceInfo(
              name.isLog() ? "" : file.location().address(),
              List.of(),
              name.group(),
              table.partitionOf(file.location()),
              "",
              1));
    }
    HoodieClusteringStrategy strategy =
        new HoodieClusteringStrategy(
            "org.apache.hudi.client.clustering.run.strategy.SparkSortAndSizeExecutionStrategy",
            ordering.columns().isEmpty()
                ? Map.of()
                : Map.of(TableConfig.CLUSTER_COLUMNS, String.join(",", ordering.columns())),
            1);
    HoodieClusteringGroup group = new HoodieClusteringGroup(slices, Map.of(), outputs, Map.of(), 1);
    HoodieClusteringPlan plan =
        new HoodieClusteringPlan(
            slices.isEmpty() ? List.of() : List.of(group), strategy, Map.of(), 1, true, List.of());
    return CommitBody.bytes(new HoodieRequestedReplaceMetadata("CLUSTER", plan, Map.of(), 1));
  }

  private static Map<String, List<HoodieWriteStat>> byPartition(List<HoodieWriteStat> written) {
    return written.stream().collect(groupingBy(HoodieWriteStat::getPartitionPath));
  }

  private static byte[] encode(TableConfig table, GenericRecord commit) throws IOException {
    // A record's text is JSON without Avro's wrappers for unions, as the first layout has it.
    return table.storesCompletionTimes()
        ? CommitBody.bytes(commit)
        : GenericData.get().toString(commit).getBytes(UTF_8);
  }
}
