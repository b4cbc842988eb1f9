package dev.tarn.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tarn.Explanation;
import dev.tarn.LoadOptions;
import dev.tarn.MadeUpFiles;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.Input;
import dev.tarn.core.Location;
import dev.tarn.schema.Schema;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/** Tables and pages for the tests. */
final class Pages {
  private Pages() {}

  /** The page of an empty table, with made-up files in place of its own. */
  static TablePage of(Tarn tarn, Path folder, MadeUpFiles files) {
    Table table =
        tarn.create(folder.resolve("empty").toString(), Schema.parse("a int"), new TableOptions());
    return new TablePage(
        OverviewJson.of(table, table.describe(), List.of()),
        new Location("/t"),
        List.of(files.listing()));
  }

  /** Four small files, each of which spans all of x and a quarter of y. */
  static Table stripes(Tarn tarn, String table, TableOptions options) {
    Random noise = new Random(1);
    for (int file = 0; file < 4; file++) {
      int first = file * 500;
      String rows =
          IntStream.range(first, first + 500)
              .mapToObj(i -> i * 7919 % 1000 + "," + i + "," + noise.nextInt() + "\n")
              .collect(joining());
      load(tarn, table, "x,y,z\n" + rows, file == 0 ? options : new TableOptions());
    }
    return tarn.table(table);
  }

  static void load(Tarn tarn, String table, String csv, TableOptions options) {
    Input rows = Input.stream("rows.csv", new ByteArrayInputStream(csv.getBytes(UTF_8)));
    tarn.load(table, List.of(rows), new LoadOptions().table(options));
  }

  /** What a panel of the map says for a filter, by {@code tarn explain}. */
  static String verdict(Explanation scan) {
    return String.format(
        Locale.ROOT,
        "Opens %,d of %,d file%s %,d row",
        scan.filesRead(),
        scan.files(),
        scan.files() == 1 ? "" : "s",
        scan.rowsRead());
  }
}
