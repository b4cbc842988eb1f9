package dev.tarn;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A share of a {@link SplitScan}'s rows, which any process can read by itself.
 *
 * @param version of the table; empty for plain files
 * @param part which of {@code parts} equal runs of the files' rows it is, from 0
 */
public record Split(Optional<Version> version, List<File> files, int part, int parts) {
  /** So that a split holds a bounded number of tiny files. */
  private static final long OPENING_BYTES = 256 << 10;

  /**
   * A file as it was when the splits were planned.
   *
   * @param state differs once the file, or what is deleted from it, does
   */
  public record File(String name, long state) {}

  /** A file to share out, and whether its rows can be read in parts. */
  record Candidate(File file, long bytes, boolean divisible) {}

  public Split {
    files = List.copyOf(files);
  }

  /** Joins small files and divides large ones. */
  static List<Split> plan(Optional<Version> version, List<Candidate> files, ByteSize size) {
    List<Split> splits = new ArrayList<>();
    List<File> group = new ArrayList<>();
    long taken = 0;
    for (Candidate next : files) {
      long parts = next.divisible() ? next.bytes() / size.bytes() : 1;
      if (parts > 1) {
        for (int part = 0; part < parts; part++) {
          splits.add(new Split(version, List.of(next.file()), part, (int) parts));
        }
        continue;
      }
      group.add(next.file());
      taken += Math.max(OPENING_BYTES, next.bytes());
      if (taken >= size.bytes()) {
        splits.add(new Split(version, group, 0, 1));
        group.clear();
        taken = 0;
      }
    }
    if (!group.isEmpty()) {
      splits.add(new Split(version, group, 0, 1));
    }
    return splits;
  }
}
