package dev.tarn.bench;

import dev.tarn.core.Format;
import java.nio.file.Path;

/** The {@link Upkeep} cases in Spark SQL, in the usual way of each format's connector. */
final class UpkeepScripts {
  private final Format format;
  private final String table;
  private final String open;

  UpkeepScripts(Format format, Path path) {
    SparkScripts scripts = new SparkScripts(format, path);
    this.format = format;
    this.table = scripts.table();
    this.open = scripts.open();
  }

  String timeline(int commits) {
    return open
        + switch (format) {
          case ICEBERG ->
              "SELECT snapshot_id, committed_at, operation FROM %s.snapshots;\n".formatted(table);
          case DELTA -> "DESCRIBE HISTORY %s;\n".formatted(table);
          case HUDI -> "CALL show_commits(table => 't', limit => %d);\n".formatted(commits);
        };
  }

  /** The columns, and the number and sizes of the live files. */
  String describe() {
    return open
        + "DESCRIBE TABLE %s;\n".formatted(table)
        + switch (format) {
          case ICEBERG ->
              "SELECT count(*), sum(record_count), sum(file_size_in_bytes) FROM %s.files;\n"
                  .formatted(table);
          case DELTA -> "DESCRIBE DETAIL %s;\n".formatted(table);
          case HUDI ->
              "SELECT count(*), sum(Base_File_Size) FROM hudi_filesystem_view('t', '*');\n";
        };
  }

  String delete(String where) {
    return open + "DELETE FROM %s WHERE %s;\n".formatted(table, where);
  }

  String applyDeletes() {
    return open
        + switch (format) {
          case ICEBERG ->
              "CALL ice.system.rewrite_data_files(table => 'db.t', options => map('delete-file-threshold', '1'));\n";
          case DELTA -> "REORG TABLE %s APPLY (PURGE);\n".formatted(table);
          case HUDI ->
              """
              SET hoodie.compact.inline.max.delta.commits = 1;
              CALL run_compaction(op => 'run', table => 't');
              """;
        };
  }
}
