package dev.tarn.bench;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "page",
    sortOptions = false,
    showDefaultValues = true,
    description = "Times describe with and without --html on a table of many files.")
final class PageWriting implements Callable<Integer> {
  private static final int COMMITS = 100;
  private static final int MIN_FILES = 20;

  @Mixin FormatFlag formats = new FormatFlag();

  @Option(names = "--files", paramLabel = "N", description = "Files of the table, from 20.")
  int files = 100_000;

  @Mixin Workplace place = new Workplace();

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    if (files < MIN_FILES) {
      System.err.println("Give --files of " + MIN_FILES + " or more.");
      return CommandLine.ExitCode.USAGE;
    }
    System.out.println("| Format | Files | describe | with --html | Page |\n|---|---|---|---|---|");
    for (Format format : formats.chosen) {
      Path folder = place.newFolder();
      try {
        measure(format, folder);
      } finally {
        Folders.delete(folder);
      }
    }
    return CommandLine.ExitCode.OK;
  }

  private void measure(Format format, Path folder)
      throws IOException, SQLException, InterruptedException {
    Processes processes = new Processes(place.root(), folder, place.log("page-" + format.id()));
    String rows = place.data(Dataset.EVENTS, 1_000).input(Case.SMALL).toString();
    processes.tarn(List.of("load", "t", rows, "--format", format.id(), "--partition-key=country"));
    LongHistory.grow(format, folder.resolve("t"), COMMITS, files);
    double plain = processes.tarn(List.of("describe", "t")).seconds();
    double page = processes.tarn(List.of("describe", "t", "--html", "page.html")).seconds();
    System.out.printf(
        Locale.ROOT,
        "| %s | %,d | %.1f s | %.1f s | %s |%n",
        format.title(),
        files,
        plain,
        page,
        new ByteSize(Files.size(folder.resolve("page.html"))));
  }
}
