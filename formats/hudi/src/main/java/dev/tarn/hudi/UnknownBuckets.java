package dev.tarn.hudi;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.format.Buckets;
import dev.tarn.format.MetaColumn;
import dev.tarn.format.Partition;
import java.io.IOException;
import java.util.List;

/**
 * A bucket index whose hashing Tarn does not know. Each file group is taken for a bucket, so an
 * optimize compacts and orders it, and moves no row to another.
 */
final class UnknownBuckets implements Buckets {
  static boolean areIn(HudiSnapshot snapshot) throws IOException {
    TableConfig config = snapshot.config();

    return snapshot.definition().layout().bucketIndex().isEmpty()
        && (config.is(TableConfig.INDEX_TYPE, "BUCKET") || hasBucketedFiles(snapshot));
  }

  /** Spark keeps the index among its own options, and leaves only the file ids to show it. */
  private static boolean hasBucketedFiles(HudiSnapshot snapshot) throws IOException {
    List<CommitBody.Written> written = snapshot.schemaCommit().written();
    List<Event> commits = snapshot.cut().commits();
    for (int i = commits.size() - 1; i >= 0 && written.isEmpty(); i--) {
      written = CommitBody.parse(snapshot.cut().timeline().body(commits.get(i))).written();
    }
    return !written.isEmpty()
        && written.stream().map(CommitBody.Written::group).allMatch(FileName::looksBucketed);
  }

  static int of(FileName file) {
    return file.group().hashCode() & Integer.MAX_VALUE;
  }

  @Override
  public List<MetaColumn.Part> key() {
    return List.of(new MetaColumn.Literal(""));
  }

  @Override
  public Hash hash() {
    throw refusal();
  }

  @Override
  public int count(Partition partition) {
    throw refusal();
  }

  private static TarnException refusal() {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        "Tarn does not know how this table's bucket index places rows. Use the engine that wrote it.");
  }
}
