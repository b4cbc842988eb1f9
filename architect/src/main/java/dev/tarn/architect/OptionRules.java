package dev.tarn.architect;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Connector options never pass, since stock sinks ignore what is misspelt. Some are worse. */
final class OptionRules {
  private static final String FIELD = "options";

  private record Rule(
      String keys, Predicate<Target> applies, Code code, String reason, String fix) {}

  private static final String KEY = "hoodie\\.datasource\\.write\\.recordkey\\.field";
  private static final String CLUSTERING = "write\\.insert\\.cluster|(hoodie\\.)?clustering\\..*";
  private static final List<Rule> RULES =
      List.of(
          new Rule(
              KEY,
              target -> target.at.has("key"),
              Code.PRIMARY_KEY_RECORD_KEY_CONFLICT,
              "would lose to the primary key without a word",
              "Remove it, and keep key."),
          new Rule(
              CLUSTERING,
              target -> target.is(Target.Writes.APPEND),
              Code.APPEND_MODE_CLUSTERING_ENABLED,
              "would take the sink out of plain append mode",
              "Remove it; 'tarn optimize' merges small files."),
          new Rule(
              CLUSTERING,
              target -> target.is(Target.TableType.MERGE_ON_READ),
              Code.MOR_CLUSTERING_UNSUPPORTED,
              "does nothing on a table that takes upserts",
              "Remove it."),
          new Rule(
              "(hoodie\\.)?compact(ion)?\\..*",
              target -> target.is(Target.TableType.MERGE_ON_READ),
              Code.MOR_COMPACTION_TUNING_UNSUPPORTED,
              "would change the one compaction set-up that is verified",
              "Remove it; the job compacts every 5 commits."),
          new Rule(
              "(hoodie\\.)?(bucket\\.)?index\\..*",
              target -> target.is(Target.Writes.UPSERT),
              Code.MUTABLE_INDEX_CONFIGURATION_UNSUPPORTED,
              "would change the index, which must be global, bootstrapped and never expire, or keys are doubled",
              "Remove it."),
          new Rule(
              "connector|path|(hoodie\\.)?table\\.type|write\\.operation|changelog\\.enabled|(write\\.)?(upsert|overwrite)[.-]enabled",
              target -> true,
              Code.WRITE_PATH_UNSUPPORTED,
              "would override the write path, which the design's own fields decide",
              "Remove it, and use location, table_type and writes."),
          new Rule(
              "hive_sync\\..*|catalog[.-].*",
              target -> true,
              Code.EXTERNAL_CATALOG_REVIEW,
              "brings in an outside catalog, which has not been verified",
              "Remove it, or use connector: tarn with table."));

  /** The options that name columns, and the finding for one that is missing. */
  private static final Map<String, Code> COLUMNS =
      Map.of(
          KEY + "|hoodie\\.bucket\\.index\\.hash\\.field",
          Code.RECORD_KEY_FIELD_MISSING,
          "hoodie\\.datasource\\.write\\.partitionpath\\.field",
          Code.PARTITION_FIELD_MISSING,
          "ordering\\.fields|(.*\\.)?precombine\\.field",
          Code.MUTABLE_ORDERING_FIELD_INVALID);

  private OptionRules() {}

  static Section refuseAll(Section owner) {
    Section at = owner.section(FIELD);
    for (String name : at.names()) {
      at.report(
          Code.OPTION_NOT_VERIFIED,
          name,
          "The option "
              + Section.shown(name)
              + " is not passed on: a design sets only what has been verified.",
          "Remove it; 'tarn check --manifest' lists the options that are set.");
    }
    return at;
  }

  static void check(Target target) {
    Section at = refuseAll(target.at);
    for (String name : at.names()) {
      RULES.stream()
          .filter(rule -> name.matches(rule.keys) && rule.applies.test(target))
          .forEach(
              rule ->
                  at.report(
                      rule.code,
                      name,
                      "The option " + Section.shown(name) + " " + rule.reason + ".",
                      rule.fix));
      COLUMNS.forEach(
          (keys, missing) -> {
            if (name.matches(keys)) {
              Keys.named(at, name, target.columns, missing);
            }
          });
    }
  }
}
