package dev.tarn.delta;

import dev.tarn.core.Location;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names in a table's {@code _delta_log} folder. Needs nothing of Delta Kernel. */
record LogFolder(Storage storage, Location table) {
  static final String NAME = "_delta_log";
  static final String SIDECARS = "_sidecars";
  private static final int DIGITS = 20;
  private static final Pattern VERSIONED = Pattern.compile("0\\d{19}\\..+");

  /** A commit, or a checkpoint, checksum or compaction that starts with that version. */
  record Entry(long version, Storage.Entry file) {
    Location location() {
      return file.location();
    }

    boolean isCommit() {
      return location().name().substring(DIGITS).equals(".json");
    }

    boolean isCheckpoint() {
      return location().name().startsWith(".checkpoint.", DIGITS);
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

  List<Storage.Entry> listing() {
    return storage.entries(location());
  }

  /** Oldest first. */
  Stream<Entry> entries() {
    return versioned(listing());
  }

  static Stream<Entry> versioned(List<Storage.Entry> listing) {
    return listing.stream()
        .filter(file -> VERSIONED.matcher(file.location().name()).matches())
        .map(file -> new Entry(Long.parseLong(file.location().name(), 0, DIGITS, 10), file));
  }

  Location sidecars() {
    return location().resolve(SIDECARS);
  }

  boolean holdsTable() {
    return storage.exists(commit(0))
        || entries().anyMatch(entry -> entry.isCommit() || entry.isCheckpoint());
  }
}
