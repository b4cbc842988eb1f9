package dev.tarn.hudi;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The live files of one file group: a base file, the log files written since, or both. */
record Slice(Optional<StoredFile> base, List<StoredFile> logs) {
  /** The file that stands for the slice. */
  StoredFile head() {
    return base.isPresent() ? base.get() : logs.get(0);
  }

  Stream<StoredFile> files() {
    return Stream.concat(base.stream(), logs.stream());
  }
}
