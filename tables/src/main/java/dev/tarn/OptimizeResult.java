package dev.tarn;

import dev.tarn.core.Version;
import dev.tarn.format.DataFile;
import dev.tarn.plan.FileSizes;
import java.util.List;
import java.util.Optional;

/**
 * What an optimize rewrote or, in a dry run, would rewrite; the added figures are then estimates.
 *
 * @param version the table's version afterwards
 */
public record OptimizeResult(
    OptimizeOptions.Strategy strategy,
    List<String> columns,
    int rewrittenFiles,
    long rewrittenBytes,
    int addedFiles,
    long addedBytes,
    int commits,
    Optional<Version> version) {
  OptimizeResult plus(
      List<DataFile> rewritten, int added, long bytes, int moreCommits, Optional<Version> now) {
    return new OptimizeResult(
        strategy,
        columns,
        rewrittenFiles + rewritten.size(),
        rewrittenBytes + FileSizes.bytes(rewritten),
        addedFiles + added,
        addedBytes + bytes,
        commits + moreCommits,
        now);
  }
}
