package dev.tarn.cli;

import dev.tarn.core.Format;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the common commands on throwaway tables, so that the JVM can record which classes they load.
 * The launcher starts from that record, which halves the time of a small command.
 */
public final class Rehearsal {
  private Rehearsal() {}

  /** Takes an empty folder to work in, and a second argument if Flink is on the class path. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    StringBuilder rows = new StringBuilder("id,at,day,kind,amount,ok\n");
    for (int i = 0; i < 2_000; i++) {
      rows.append(i)
          .append(",2026-01-01T00:00:00Z,2026-01-0")
          .append(1 + i % 2)
          .append(",k")
          .append(i * 7919 % 2_003)
          .append(",")
          .append(i)
          .append(".5,true\n");
    }
    String csv = Files.writeString(folder.resolve("rows.csv"), rows).toString();
    String parquet = folder.resolve("rows.parquet").toString();
    for (Format format : Format.values()) {
      String table = folder.resolve(format.id()).toString();
      run(
          "load",
          table,
          csv,
          "--format",
          format.id(),
          format == Format.DELTA ? "--clustered-by" : "--zorder-by",
          "id,kind",
          "--target-file-size",
          "8KB");
      if (format == Format.ICEBERG) {
        run("query", table, "--to-file", parquet);
      }
      run("load", table, parquet, "--json", "--batch-id", "1");
      run("optimize", table);
      run("load", table, parquet, "--mode", "upsert", "--key", "id", "--event-time", "at");
      run("query", table, "select kind, max(amount), max(\"at\") from t where id < 9 group by 1");
      run("explain", table, "--where", "id = 1");
      run("describe", table);
      run("timeline", table);
      rehearseDesigns(table, csv, format);
      run("load", table + "-parts", parquet, "--format", format.id(), "--partition-key", "day");
    }
    if (arguments.length > 1) {
      rehearseFlink(folder, parquet);
    }
    String names = "--catalog=jdbc:sqlite:" + folder.resolve("names.db");
    run("load", "rehearsal.rows", parquet, names);
    run("query", "rehearsal.rows", "select count(*) from t", names);
    run("catalog", "list", names);
    run("catalog", "purge", "rehearsal.rows", names);
    EmptyBucket.serve();
    // It is refused at its first write, by when the client has done all that it ever does.
    Main.run(quiet(OutputStream.nullOutputStream()), "load", "s3://rehearsal/rows", parquet);
    run("--help");
    System.exit(0);
  }

  private static void rehearseFlink(Path folder, String parquet) throws IOException {
    String table = folder.resolve("spread").toString();
    run("load", table, parquet, "--partition-key", "day", "--engine", "flink");
    String script =
        """
        SET 'execution.checkpointing.interval' = '1s';
        CREATE TABLE numbers (id BIGINT, kind STRING) WITH ('connector' = 'datagen', 'number-of-rows' = '10');
        CREATE TABLE kept (id BIGINT, kind STRING) WITH ('connector' = 'tarn', 'path' = %s, 'table-format' = 'delta');
        INSERT INTO kept SELECT * FROM numbers WHERE id > 0;
        """
            .formatted("'" + folder.resolve("sunk").toString().replace("'", "''") + "'");
    run("run", Files.writeString(folder.resolve("job.sql"), script).toString());
  }

  private static void rehearseDesigns(String table, String csv, Format format) {
    String answers =
        " --answer changelog=insert_only --answer replays=cannot_occur --answer writers=single --answer checkpoint_interval=60s --answer key=id";
    List<String> command =
        new ArrayList<>(
            List.of(
                "design",
                csv,
                "--format",
                format.id(),
                "--location",
                table + "-new",
                "--to",
                table + "-new.yaml"));
    command.addAll(List.of(answers.strip().split(" ")));
    run(command.toArray(String[]::new));
    run("check", table + "-new.yaml", "--json");
    run("design", table, "--to", table + ".yaml");
    // This draft leaves its questions open, so it has findings.
    Main.run(quiet(OutputStream.nullOutputStream()), "check", table + ".yaml");
  }

  private static void run(String... command) {
    if (Main.run(quiet(System.err), command) != 0) {
      System.err.println("in: " + String.join(" ", command));
    }
  }

  private static Terminal quiet(OutputStream errors) {
    return new Terminal(
        InputStream.nullInputStream(), OutputStream.nullOutputStream(), errors, false);
  }
}
