package dev.tarn.hudi;

import dev.tarn.format.Buckets;
import dev.tarn.format.MetaColumn;
import dev.tarn.format.Partition;
import dev.tarn.layout.BucketIndex;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.index.bucket.partition.RegexRuleEngine;
import org.apache.hudi.keygen.KeyGenUtils;

/** Hudi's simple bucket index, which hashes what it can parse back out of the record key. */
final class HudiBuckets implements Buckets {
  /** A file id starts with its bucket in eight digits. */
  static final int MAX_COUNT = 99_999_999;

  /** Where Hudi keeps bucket counts by partition, one file for each change. */
  static final String RULES_FOLDER = ".bucket_index/partition_bucket_index_meta/configs";

  /** Hudi's parser never returns from some keys that end in colons. This end changes no value. */
  private static final String LAST_PART = ",\0:";

  private final List<MetaColumn.Part> key;
  private final List<String> hashed;
  private final int count;
  private final Optional<RegexRuleEngine> rules;
  private final PartitionPaths paths;

  HudiBuckets(TableConfig config, BucketIndex index, PartitionPaths paths) {
    this.key = KeyGenerator.of(config).parts(config.list(TableConfig.KEY_FIELDS));
    this.hashed = List.of(index.field().split(","));
    this.count = index.buckets();
    this.rules =
        Optional.of(config.get(TableConfig.BUCKET_RULES))
            .filter(text -> !text.isEmpty())
            .map(RegexRuleEngine::new);
    this.paths = paths;
  }

  static boolean areRules(String text) {
    try {
      RegexRuleEngine unused = new RegexRuleEngine(text);
      return Arrays.stream(text.split(";"))
          .allMatch(rule -> rule.matches("[^,]*,\\s*[1-9]\\d{0,7}\\s*"));
    } catch (RuntimeException e) {
      return false;
    }
  }

  @Override
  public List<MetaColumn.Part> key() {
    return key;
  }

  @Override
  public Hash hash() {
    return new FieldHash(hashed);
  }

  private record FieldHash(List<String> hashed) implements Hash {
    @Override
    public int of(String recordKey) {
      return hash(recordKey, hashed);
    }
  }

  private static int hash(String recordKey, List<String> hashed) {
    String[] values = {recordKey};
    if (recordKey.indexOf(',') >= 0 && recordKey.indexOf(':') >= 0) {
      String ended = recordKey + LAST_PART;
      String[] found = KeyGenUtils.extractRecordKeysByFields(ended, hashed);
      if (!ended.equals(found[0])) {
        values = found;
      }
    }
    return Arrays.hashCode(values) & Integer.MAX_VALUE;
  }

  @Override
  public int count(Partition partition) {
    return rules
        .map(engine -> engine.calculateNumBuckets(paths.format(partition)))
        .filter(found -> found > 0)
        .orElse(count);
  }
}
