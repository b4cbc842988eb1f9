package dev.tarn.cli;

import dev.tarn.Advice;
import dev.tarn.core.ByteSize;
import dev.tarn.layout.Layout;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.Names;
import java.util.List;
import java.util.StringJoiner;

/**
 * Spells the shell commands that give a table an advised layout.
 *
 * @param subject the table or input, as it was typed
 * @param catalogFlags and {@code readFlags} are repeated from the call of advise, ready for a shell
 */
record AdvisedCommands(
    Advice advice, String subject, List<String> catalogFlags, List<String> readFlags) {
  /** Optimize moves rows to new partitions in commits of at least this size, each ordered apart. */
  private static final long SMALLEST_COMMIT = 64L << 20;

  private static final long LARGEST_COMMIT = 64L << 30;

  String all(Advice.Candidate candidate) {
    if (advice.table().isEmpty()) {
      return load(candidate);
    }
    TableDefinition table = advice.table().get();
    boolean stored =
        table.layout().equals(candidate.layout())
            && table.fileSize().equals(advice.targetFileSize());
    return stored || !candidate.storable()
        ? optimize(candidate)
        : alter(candidate) + " && " + optimize(candidate);
  }

  private String load(Advice.Candidate candidate) {
    StringJoiner line =
        new StringJoiner(" ")
            .add("tarn load " + Words.shell("lake/" + advice.name()))
            .add(Words.shell(subject))
            .add("--format " + advice.format().id());
    if (!candidate.layout().equals(Layout.NONE)) {
      line.add(candidate.layout().toString());
    }
    candidate
        .eventTime()
        .ifPresent(column -> line.add("--event-time " + Words.shell(Names.quote(column))));
    readFlags.forEach(line::add);
    return withFileSize(line).toString();
  }

  private String alter(Advice.Candidate candidate) {
    StringJoiner line = start("alter");
    advice
        .dropped(candidate)
        .forEach(field -> line.add("--drop-partition " + Words.shell(field.call())));
    advice
        .added(candidate)
        .forEach(field -> line.add("--add-partition " + Words.shell(field.toString())));
    Layout order = candidate.layout().withPartitionKey(List.of()).withPartitionedBy(List.of());
    return withFileSize(line.add(order.equals(Layout.NONE) ? "--no-clustering" : order.toString()))
        .toString();
  }

  String optimize(Advice.Candidate candidate) {
    StringJoiner line = start("optimize").add("--rewrite-all");
    Layout layout = candidate.layout();
    if (!candidate.storable()) {
      if (!layout.zorderBy().isEmpty()) {
        line.add("--columns " + Words.shell(Names.join(layout.zorderBy())));
      }
      if (!layout.weights().isEmpty()) {
        line.add("--column-weights " + Words.shell(String.join(",", layout.columnWeights())));
      }
      withFileSize(line);
    } else if (advice.bytes() > SMALLEST_COMMIT
        && !(advice.added(candidate).isEmpty() && advice.dropped(candidate).isEmpty())) {
      line.add(
          "--commit-size " + ((Math.min(LARGEST_COMMIT - 1, advice.bytes()) >> 30) + 1) + "GB");
    }
    return line.toString();
  }

  private StringJoiner start(String command) {
    StringJoiner line = new StringJoiner(" ").add("tarn " + command).add(Words.shell(subject));
    catalogFlags.forEach(line::add);
    return line;
  }

  private StringJoiner withFileSize(StringJoiner line) {
    ByteSize size = advice.targetFileSize();
    if (size.equals(
        advice.table().map(TableDefinition::fileSize).orElse(TableDefinition.DEFAULT_FILE_SIZE))) {
      return line;
    }
    String brief = size.toString().replace(" ", "");
    return line.add(
        "--target-file-size "
            + (ByteSize.parse(brief).equals(size) ? brief : Long.toString(size.bytes())));
  }
}
