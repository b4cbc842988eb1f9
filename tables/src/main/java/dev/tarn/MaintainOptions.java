package dev.tarn;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Durations;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Names;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Which tables {@link Tarn#maintain} looks after, and how much it may do. */
public final class MaintainOptions {
  /** The table property, an age such as {@code 7d}, by which a table opts in to vacuum. */
  public static final String VACUUM_PROPERTY = "maintenance.vacuum";

  /** The table property that, when {@code false}, keeps maintenance from rewriting the table. */
  public static final String OPTIMIZE_PROPERTY = "maintenance.optimize";

  Optional<String> folder = Optional.empty();
  Optional<String> within = Optional.empty();
  Optional<ByteSize> maxBytes = Optional.empty();
  Optional<Duration> maxTime = Optional.empty();
  boolean dryRun;

  /** The tables in and below a folder, instead of those in the catalog. */
  public MaintainOptions folder(String path) {
    folder = Optional.of(path);
    return this;
  }

  /** Only the tables of one schema of the catalog. */
  public MaintainOptions schema(String name) {
    within = Optional.of(name);
    return this;
  }

  /** A run rewrites files of at most this size in all. */
  public MaintainOptions maxBytes(ByteSize budget) {
    maxBytes = Optional.of(budget);
    return this;
  }

  /** A run starts no work that it expects to end later than this after its own start. */
  public MaintainOptions maxTime(Duration budget) {
    maxTime = Optional.of(budget);
    return this;
  }

  /** Plans and reports. It changes nothing and leaves no record. */
  public MaintainOptions dryRun() {
    dryRun = true;
    return this;
  }

  String scope() {
    return folder.or(() -> within).orElse("catalog");
  }

  /** The age beyond which a table has asked to be vacuumed. */
  static Optional<Duration> vacuumAge(Map<String, String> properties) {
    try {
      return Optional.ofNullable(properties.get(VACUUM_PROPERTY))
          .filter(age -> !age.equalsIgnoreCase("off"))
          .map(Durations::parse);
    } catch (TarnException e) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the property "
              + VACUUM_PROPERTY
              + " is the age of what may be deleted, such as 7d, or off. Correct it.",
          e);
    }
  }

  static boolean wantsOptimize(Map<String, String> properties) {
    String value = Names.fold(properties.getOrDefault(OPTIMIZE_PROPERTY, "true"));
    if (!value.matches("true|false")) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the property " + OPTIMIZE_PROPERTY + " is true or false. Correct it.");
    }
    return value.equals("true");
  }
}
