package dev.tarn.locks;

/** Where Tarn and other engines meet, below a table's folder. */
public final class LockPaths {
  /** Tarn holds it through each commit to a table on the local disk. */
  public static final String COMMIT = ".tarn/commit.lock";

  /** Guards the timeline of a Hudi table on the local disk. */
  public static final String HUDI_ON_DISK = ".hoodie/.tarn/commit.lock";

  /** The folder of {@link NumberedFiles} that guards it on HDFS. */
  public static final String HUDI_ON_HDFS = ".hoodie/.tarn/lease";

  /** Hudi's own lock, which guards it on S3. */
  public static final String HUDI_ON_S3 = ".hoodie/.locks/table_lock.json";

  private LockPaths() {}
}
