package dev.tarn.hudi;

import static java.util.stream.Collectors.toSet;

import dev.tarn.format.Change;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.layout.TableDefinition;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The clashes with other writers that only Hudi has. */
final class Conflicts {
  private Conflicts() {}

  /** Whether files that were written for one snapshot can be committed on a later one. */
  static boolean stillFits(
      HudiSnapshot planned, HudiSnapshot base, Operation operation, Change change) {
    TableDefinition before = planned.definition();
    TableDefinition now = base.definition();
    if (!before.schema().equals(now.schema())
        || !before.key().equals(now.key())
        || (operation == Operation.OPTIMIZE
            && base.config().pinsRows()
            && !planned.config().pinsRows())
        || !planned.partitionFields().equals(base.partitionFields())
        || !before.layout().bucketIndex().equals(now.layout().bucketIndex())
        || !planned
            .config()
            .get(TableConfig.BUCKET_RULES)
            .equals(base.config().get(TableConfig.BUCKET_RULES))) {
      return false;
    }
    if (now.layout().bucketIndex().isEmpty()
        || operation == Operation.OVERWRITE
        || operation == Operation.OPTIMIZE) {
      return true;
    }
    // A bucket has one file group, and another writer may have started it meanwhile.
    Map<String, String> groups = new HashMap<>();
    return Stream.concat(base.files().stream(), change.added().stream())
        .allMatch(
            file -> {
              FileName name = FileName.of(file.location());
              String bucket = base.table().partitionOf(file.location()) + "/" + name.bucket();
              return groups.computeIfAbsent(bucket, key -> name.group()).equals(name.group());
            });
  }

  /** Whether a commit that a version lacks wrote to, or replaced, the group of one of the files. */
  static boolean touchedSince(Cut version, Timeline present, List<DataFile> files)
      throws IOException {
    Set<String> groups =
        files.stream().map(file -> FileName.of(file.location()).group()).collect(toSet());
    for (Event commit : groups.isEmpty() ? List.<Event>of() : version.since(present)) {
      if (CommitBody.parse(present.body(commit)).groups().anyMatch(groups::contains)) {
        return true;
      }
    }
    return false;
  }

  static boolean othersWroteSince(Cut version, Timeline present) throws IOException {
    for (Event commit : version.since(present)) {
      if (CommitBody.parse(present.body(commit)).isAnotherEngines()) {
        return true;
      }
    }
    return false;
  }

  /** Whether some writer runs the clustering plans that it finds pending. */
  static boolean othersCluster(HudiSnapshot snapshot) throws IOException {
    if (Stream.of(
            TableConfig.CLUSTER_INLINE,
            "hoodie.clustering.async.enabled",
            "clustering.async.enabled")
        .anyMatch(key -> snapshot.config().is(key, "true"))) {
      return true;
    }
    for (Event commit : snapshot.cut().commits()) {
      if (commit.action().equals(Event.REPLACE_COMMIT)) {
        CommitBody body = CommitBody.parse(snapshot.cut().timeline().body(commit));
        if (body.isClustering() && body.isAnotherEngines()) {
          return true;
        }
      }
    }
    return false;
  }
}
