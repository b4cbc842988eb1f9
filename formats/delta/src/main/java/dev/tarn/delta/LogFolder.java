package dev.tarn.delta;

import dev.tarn.core.Location;
import dev.tarn.storage.Storage;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names in a table's {@code _delta_log} folder. Needs nothing of Delta Kernel. */
record LogFolder(Storage storage, Location table) {
  static final String NAME = "_delta_log";
  private static final int DIGITS = 20;
  private static final Pattern VERSIONED = Pattern.compile("0\\d{19}\\..+");

  /** A commit, or a checkpoint, checksum or compaction that starts with that version. */
  record Entry(long version, Location location) {
    boolean isCommit() {
      return location.name().substring(DIGITS).equals(".json");
    }

    boolean isCheckpoint() {
      return location.name().startsWith(".checkpoint.", DIGITS);
    }
  }

  Location location() {
    return table.resolve(NAME);
  }

  Location commit(long version) {
    return versioned(version, ".json");
  }

  Location checkpoint(long version) {
    return versioned(version, ".checkpoint.parquet");
  }

  private Location versioned(long version, String suffix) {
    String digits = Long.toString(version);
    return location().resolve("0".repeat(DIGITS - digits.length()) + digits + suffix);
  }

  /** Oldest first. */
  Stream<Entry> entries() {
    Location folder = location();
    return storage.list(folder).stream()
        .filter(name -> VERSIONED.matcher(name).matches())
        .map(name -> new Entry(Long.parseLong(name, 0, DIGITS, 10), folder.resolve(name)));
  }

  boolean holdsTable() {
    return storage.exists(commit(0))
        || entries().anyMatch(entry -> entry.isCommit() || entry.isCheckpoint());
  }
}
