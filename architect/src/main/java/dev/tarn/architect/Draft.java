package dev.tarn.architect;

import java.util.List;

/**
 * A first design.
 *
 * @param yaml the design file; an open question is a field without a value
 * @param open the questions that were asked and not answered
 */
public record Draft(String name, String yaml, List<Decision> decisions, List<Question> open) {
  /** A recommendation, which the design follows. */
  public record Decision(String topic, String choice, String reason) {}

  public Draft {
    decisions = List.copyOf(decisions);
    open = List.copyOf(open);
  }

  /** The decision record, in Markdown. */
  public String decisionRecord() {
    StringBuilder text =
        new StringBuilder(
            "# Design of "
                + escaped(name)
                + "\n\n## Decisions\n\n| Topic | Choice | Reason |\n|---|---|---|\n");
    decisions.forEach(
        decision ->
            text.append(
                "| %s | %s | %s |\n"
                    .formatted(
                        decision.topic, escaped(decision.choice), escaped(decision.reason))));
    text.append(
        "\nA table keeps its format, and on Hudi its type, key and partitions; Delta keeps its partitions too.\n");
    if (!open.isEmpty()) {
      text.append("\n## Open questions\n\n");
      open.forEach(question -> text.append("- ").append(question.text()).append('\n'));
    }
    return text.append("\n## The design\n\n").append(yaml.indent(4)).toString();
  }

  private static String escaped(String text) {
    return text.replaceAll("\\p{Cntrl}", " ").replaceAll("[\\\\|`*<\\[&]", "\\\\$0");
  }
}
