package dev.tarn.architect;

import java.util.List;

/** What a draft cannot tell from a sample or a table. Only those that matter to it are asked. */
public enum Question {
  CHANGELOG("Are the source's rows only added, or also changed?", "insert_only", "upsert"),
  REPLAYS(
      "What if the source delivers a row again?",
      "cannot_occur",
      "duplicates_acceptable",
      "must_collapse"),
  KEY("Which columns identify a row? Write none if it has no key."),
  ORDERING("Of two rows with one key, which column is greater in the newer?"),
  WRITERS("Is this job the only process that commits to the table?", "single", "multiple"),
  CHECKPOINT_INTERVAL("How often should rows be committed? For example 60s."),
  FILTER("Which column do readers filter by most?"),
  DAILY_VOLUME("How much does the table grow in a day? For example 5GB."),
  EXPERIENCE("How much experience do its operators have with Hudi?", "none", "some", "experienced");

  private final String text;
  private final String choices;

  Question(String text, String... choices) {
    this.text = text;
    this.choices = String.join(",", choices);
  }

  public String text() {
    return text;
  }

  /** Empty where the answer is free. */
  public List<String> choices() {
    return choices.isEmpty() ? List.of() : List.of(choices.split(","));
  }

  /** The name in flags. */
  public String id() {
    return Section.word(this);
  }
}
