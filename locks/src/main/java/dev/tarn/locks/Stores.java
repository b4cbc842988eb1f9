package dev.tarn.locks;

import java.io.IOException;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Tells apart the stores that other engines reach through Hadoop. */
final class Stores {
  private static final Set<String> HDFS = Set.of("hdfs", "webhdfs", "swebhdfs");

  private Stores() {}

  static boolean isLocal(Path qualified) {
    return "file".equals(qualified.toUri().getScheme());
  }

  /** On these a rename is atomic and never replaces a file. */
  static boolean isHdfs(Path qualified) {
    return HDFS.contains(String.valueOf(qualified.toUri().getScheme()));
  }

  static java.nio.file.Path onDisk(Path qualified) {
    return java.nio.file.Path.of(qualified.toUri().getPath());
  }

  static byte[] read(FileSystem files, Path file) throws IOException {
    try (java.io.InputStream in = files.open(file)) {
      return in.readAllBytes();
    }
  }
}
