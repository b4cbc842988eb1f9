package dev.tarn.hudi;

import dev.tarn.core.Location;
import dev.tarn.format.Partition;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parts of a base or log file's name.
 *
 * @param group the id of its file group
 * @param instant the write that made it; for a log file before table version 8, its base file's
 */
record FileName(String text, String group, String instant, boolean isLog) {
  /** In the place of the task's numbers. It tells Tarn's files, and so their statistics, apart. */
  static final String TOKEN = "0-0-8276";

  private static final Pattern BASE =
      Pattern.compile("([^._][^_]*)_[^_]+_(\\d+)\\.(?:parquet|orc|hfile|lance)");
  private static final Pattern LOG =
      Pattern.compile("\\.([^._]+)_(\\d+)\\.log\\.\\d+(?:_[\\d-]+)?");
  private static final Pattern BUCKETED = Pattern.compile("0000\\d{4}-.*");
  private static final int BUCKET_DIGITS = 8;

  static Optional<FileName> parse(String name) {
    boolean isLog = name.startsWith(".");
    Matcher match = (isLog ? LOG : BASE).matcher(name);
    return match.matches()
        ? Optional.of(new FileName(name, match.group(1), match.group(2), isLog))
        : Optional.empty();
  }

  static FileName of(Location file) {
    return parse(file.name())
        .orElseThrow(() -> new IllegalArgumentException(file + " is not a Hudi file"));
  }

  static FileName base(String group, String instant) {
    return new FileName(group + "_" + TOKEN + "_" + instant + ".parquet", group, instant, false);
  }

  /** A new file group's id. Only one in a bucket starts like a bucket's number. */
  static String newGroup(int bucket) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    String id =
        new UUID(random.nextLong() | Long.MIN_VALUE, random.nextLong() ^ System.nanoTime()) + "-0";
    if (bucket == Partition.NO_BUCKET) {
      return id;
    }
    String digits = Integer.toString(bucket);
    return "0".repeat(BUCKET_DIGITS - digits.length()) + digits + id.substring(BUCKET_DIGITS);
  }

  static boolean looksBucketed(String group) {
    return BUCKETED.matcher(group).matches();
  }

  int bucket() {
    return Integer.parseInt(group.substring(0, BUCKET_DIGITS));
  }

  boolean isTarns() {
    return text.contains("_" + TOKEN + "_");
  }

  /** A log file's place among those of its group and instant. */
  int logVersion() {
    return Integer.parseInt(text.substring(text.lastIndexOf('.') + 1).split("_", -1)[0]);
  }
}
