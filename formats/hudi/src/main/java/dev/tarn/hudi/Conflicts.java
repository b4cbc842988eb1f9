package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.core.TimelineEntry.State;
import dev.tarn.format.Change;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.layout.TableDefinition;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
        || !planned.partitionFields().equals(base.partitionFields())
        || !before.layout().bucketIndex().equals(now.layout().bucketIndex())
        || !planned
            .config()
            .get(TableConfig.BUCKET_RULES)
            .equals(base.config().get(TableConfig.BUCKET_RULES))) {
      return false;
    }
    if (now.layout().bucketIndex().isEmpty() || operation == Operation.OVERWRITE) {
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

  /**
   * Refuses to rewrite a file that another engine has set out to rewrite: one change would be lost.
   */
  static void requireUntouched(WriteLock lock, List<DataFile> removed) throws IOException {
    List<String> tarns = Claim.list(lock.table());
    for (Event event : lock.timeline().pending()) {
      if (removed.isEmpty() || !event.isWrite() || tarns.contains(event.time())) {
        continue;
      }
      // Plans and workloads of every kind hold the ids of their file groups as plain text.
      String plan =
          new String(lock.timeline().body(event.in(State.REQUESTED)), UTF_8)
              + new String(lock.timeline().body(event), UTF_8);
      for (DataFile file : removed) {
        if (plan.contains(FileName.of(file.location()).group())) {
          throw new TarnException(
              ErrorCode.CONFLICT,
              "another engine's "
                  + event.action()
                  + " at "
                  + event.time()
                  + " is pending on "
                  + file.location()
                  + ". Nothing was changed. Let it finish, or roll it back with that engine, then try again.");
        }
      }
    }
  }
}
