package dev.tarn.architect;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A stock Hudi target's {@code lock}. */
final class Locks {
  static final String PROVIDER = "hoodie.write.lock.provider";
  private static final String CLIENT = "org.apache.hudi.client.transaction.lock.";

  enum Provider {
    STORAGE(CLIENT + "StorageBasedLockProvider", "", ""),
    DYNAMODB(
        "org.apache.hudi.aws.transaction.lock.DynamoDBBasedImplicitPartitionKeyLockProvider",
        "dynamodb",
        "table,region"),
    ZOOKEEPER(CLIENT + "ZookeeperBasedImplicitBasePathLockProvider", "zookeeper", "url,port"),
    HIVE(
        "org.apache.hudi.hive.transaction.lock.HiveMetastoreBasedLockProvider",
        "hivemetastore",
        "database,table"),
    FILESYSTEM(CLIENT + "FileSystemBasedLockProvider", "", "");

    final String className;
    private final String prefix;
    private final String settings;

    Provider(String className, String prefix, String settings) {
      this.className = className;
      this.prefix = prefix;
      this.settings = settings;
    }

    List<String> settings() {
      return settings.isEmpty() ? List.of() : List.of(settings.split(","));
    }

    String option(String setting) {
      return "hoodie.write.lock." + prefix + "." + setting;
    }

    boolean isCalled(String text) {
      return name().equalsIgnoreCase(text)
          || className.equals(text)
          || className.endsWith("." + text);
    }
  }

  private Locks() {}

  /** The lock as options of Hudi's sink; none when there is no lock. */
  static Map<String, String> read(Section target) {
    Map<String, String> options = new LinkedHashMap<>();
    if (!target.has("lock")) {
      return options;
    }
    Section at = target.section("lock");
    String fix = "Write storage, dynamodb, zookeeper or hive.";
    at.require("provider", Code.LOCK_PROVIDER_REQUIRED, fix);
    Optional<String> text = at.text("provider");
    Optional<Provider> found =
        text.flatMap(
            name ->
                Stream.of(Provider.values())
                    .filter(provider -> provider.isCalled(name))
                    .findFirst());
    if (found.isEmpty()) {
      text.ifPresent(
          name ->
              at.report(
                  Code.LOCK_PROVIDER_UNVERIFIED,
                  "provider",
                  "This lock provider is not one that is known to be in Hudi "
                      + Manifest.HUDI
                      + " and to hold across processes.",
                  fix));
      return options;
    }
    Provider provider = found.get();
    at.allowing(Stream.concat(Stream.of("provider"), provider.settings().stream()).toList());
    options.put(PROVIDER, provider.className);
    for (String setting : provider.settings()) {
      Addresses.value(at, setting, "the lock's " + setting)
          .ifPresent(value -> options.put(provider.option(setting), value));
    }
    if (provider == Provider.ZOOKEEPER) {
      at.count("port", 65_535)
          .ifPresent(port -> options.put(provider.option("port"), port.toString()));
    }
    return options;
  }
}
