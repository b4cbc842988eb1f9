package dev.tarn.cli;

import static java.util.stream.Collectors.joining;

import dev.tarn.Advice;
import dev.tarn.core.ByteSize;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Names;
import java.util.List;
import java.util.Optional;

/** Renders an advice. */
record AdviceView(Advice advice, AdvisedCommands commands, boolean applied) {
  private static final int LISTED = 10;
  private static final int TEXT_SHOWN = 70;

  Json json() {
    return new Json()
        .with("format", advice.format().id())
        .with("current_read_share", advice.currentReadShare())
        .with("good_enough", advice.goodEnough())
        .with("applied", applied)
        .with("files", advice.files())
        .with("rows", advice.rows())
        .with("bytes", advice.bytes())
        .with("target_file_size", advice.targetFileSize().bytes())
        .with("candidates", advice.candidates().stream().map(this::json).toList())
        .with("statements", advice.statements())
        .with("used_statements", advice.statements() - advice.unusedStatements())
        .with("unused_statements", advice.unusedStatements())
        .with(
            "unused",
            advice.unused().stream()
                .map(
                    each ->
                        new Json()
                            .with("line", each.line())
                            .with("count", each.count())
                            .with("reason", each.reason())
                            .with("text", each.text()))
                .toList())
        .with("column_use", advice.columnUse())
        .with("notes", advice.notes());
  }

  private Json json(Advice.Candidate candidate) {
    return new Json()
        .with("layout", DescriptionView.layout(candidate.layout()))
        .with("event_time", candidate.eventTime())
        .with("predicted_read_share", candidate.predictedReadShare())
        .with("files", candidate.files())
        .with("partitions", candidate.partitions())
        .with("rewritten_bytes", advice.bytes())
        .with("added_bytes", candidate.bytes())
        .with("command", command(candidate));
  }

  /** Once the best is stored, only its rewrite is left, and the others' commands no longer fit. */
  private Optional<String> command(Advice.Candidate candidate) {
    if (!applied) {
      return Optional.of(commands.all(candidate));
    }
    return Optional.of(candidate)
        .filter(advice.candidates().get(0)::equals)
        .map(commands::optimize);
  }

  void print(TableCommand out) {
    out.say(
        commands.subject()
            + ": "
            + Words.count(advice.rows(), "row")
            + "; used "
            + Words.number(advice.statements() - (long) advice.unusedStatements())
            + " of "
            + Words.count(advice.statements(), "statement")
            + ".");
    out.say(
        "Filters on: "
            + advice.columnUse().entrySet().stream()
                .limit(LISTED)
                .map(use -> Names.quote(use.getKey()) + " " + Words.percent(use.getValue()))
                .collect(joining(", ")));
    out.say("");
    Grid grid = new Grid(out.terminal(), List.of("", "rows read", "files", "layout"));
    grid.add(
        List.of(
            advice.table().isPresent() ? "today" : "as it is",
            Words.percent(advice.currentReadShare()),
            advice.files(),
            advice.table().map(TableDefinition::layout).orElse(Layout.NONE)));
    for (int i = 0; i < advice.candidates().size(); i++) {
      Advice.Candidate candidate = advice.candidates().get(i);
      grid.add(
          List.of(
              (i + 1) + ".",
              Words.percent(candidate.predictedReadShare()),
              candidate.files(),
              candidate.layout()));
    }
    grid.finish();
    out.say("");
    printVerdict(out);
    advice.notes().forEach(out::say);
    printUnused(out);
  }

  private void printVerdict(TableCommand out) {
    if (advice.goodEnough()) {
      out.say(
          (advice.table().isPresent() ? "Today's layout" : "The order that the rows are in")
              + " is good enough: no other would spare a fifth of what is read. Nothing was changed.");
      return;
    }
    Advice.Candidate best = advice.candidates().get(0);
    out.say(
        (applied ? "Stored layout 1, which loads now follow. Moving the present rows" : "Layout 1")
            + (advice.table().isPresent()
                ? " rewrites "
                    + Words.count(advice.files(), "file")
                    + " ("
                    + new ByteSize(advice.bytes())
                    + ") into"
                : " takes")
            + " about "
            + Words.count(best.files(), "file")
            + " ("
            + new ByteSize(best.bytes())
            + "):");
    out.say("  " + command(best).orElseThrow());
  }

  private void printUnused(TableCommand out) {
    if (advice.unused().isEmpty()) {
      return;
    }
    out.say("");
    out.say("Could not use " + Words.count(advice.unusedStatements(), "statement") + ":");
    for (Advice.Unused each :
        advice.unused().subList(0, Math.min(LISTED, advice.unused().size()))) {
      out.say(
          "  line "
              + each.line()
              + (each.count() > 1 ? " (" + Words.count(each.count(), "time") + ")" : "")
              + ": "
              + each.reason());
      out.say(
          "    "
              + (each.text().length() > TEXT_SHOWN
                  ? each.text().substring(0, TEXT_SHOWN) + "..."
                  : each.text()));
    }
    if (advice.unused().size() > LISTED) {
      out.say(
          "  ... and "
              + Words.number(advice.unused().size() - (long) LISTED)
              + " more; --json lists all.");
    }
  }
}
