package dev.tarn.flink.sink;

import dev.tarn.LoadResult;
import dev.tarn.core.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.RuntimeContext;

/**
 * What one sink has committed since its job last started or recovered.
 *
 * @param table its path, or its name in Tarn's catalog
 * @param identifier its name in Flink
 * @param rows those that were added or updated
 * @param version the table's version after the last commit
 */
public record SinkReport(
    String table,
    String identifier,
    long rows,
    long commits,
    long addedFiles,
    Optional<Version> version) {
  private static final String PREFIX = "tarn.sink\n";
  private static final String ROWS = "rows";
  private static final String COMMITS = "commits";
  private static final String FILES = "files";

  /** One more than the version's number, and 0 for none. */
  private static final String VERSION = "version";

  /** Finds the reports of a job's sinks among its accumulators. */
  public static List<SinkReport> of(Map<String, Object> accumulators) {
    List<SinkReport> reports = new ArrayList<>();
    for (String name : new TreeSet<>(accumulators.keySet())) {
      if (name.startsWith(PREFIX) && name.endsWith("\n" + ROWS)) {
        String sink = name.substring(0, name.length() - ROWS.length());
        String[] parts = sink.split("\n");
        long version = count(accumulators, sink + VERSION);
        reports.add(
            new SinkReport(
                parts[2],
                parts[1],
                count(accumulators, name),
                count(accumulators, sink + COMMITS),
                count(accumulators, sink + FILES),
                version == 0
                    ? Optional.empty()
                    : Optional.of(new Version(Long.toString(version - 1)))));
      }
    }
    return reports;
  }

  private static long count(Map<String, Object> accumulators, String name) {
    return accumulators.get(name) instanceof Number number ? number.longValue() : 0;
  }

  /** Uses only Flink's own accumulators, which any client can read. */
  static final class Counters {
    private final LongCounter rows;
    private final LongCounter commits;
    private final LongCounter files;
    private final LongCounter version;

    Counters(RuntimeContext context, String id, SinkSpec spec) {
      String sink =
          Stream.of(spec.identifier(), spec.address().table(), id)
              .map(part -> part.replace('\n', ' '))
              .collect(Collectors.joining("\n", PREFIX, "\n"));
      rows = context.getLongCounter(sink + ROWS);
      commits = context.getLongCounter(sink + COMMITS);
      files = context.getLongCounter(sink + FILES);
      version = context.getLongCounter(sink + VERSION);
    }

    void add(LoadResult result) {
      rows.add(result.rows());
      commits.add(result.status() == LoadResult.Status.COMMITTED ? 1L : 0L);
      files.add((long) result.addedFiles());
      result
          .version()
          .filter(now -> now.id().matches("\\d{1,19}"))
          .ifPresent(
              now -> version.add(Long.parseLong(now.id()) + 1 - version.getLocalValuePrimitive()));
    }
  }
}
