package dev.tarn.flink;

import dev.tarn.Tarn;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * The default catalog of the process that planned a job. Another process has a default of its own,
 * where a sink would make a second table of the same name.
 *
 * @param home that holds the embedded catalog; null if {@code TARN_CATALOG} named another
 * @param file tells that catalog's file from one at the same path on another machine
 */
record DefaultCatalog(@Nullable String home, String file) implements Serializable {
  static DefaultCatalog of(Tarn planner) {
    if (isNamedByVariable()) {
      return new DefaultCatalog(null, "");
    }
    // Opening it makes its file.
    planner.catalog();
    Path home = planner.home().toAbsolutePath();
    return new DefaultCatalog(home.toString(), fileIn(home));
  }

  /** Has this process look names up where the planner did. */
  Tarn reach(Tarn tarn) {
    if (home == null && isNamedByVariable()) {
      return tarn;
    } else if (home != null && !isNamedByVariable() && fileIn(Path.of(home)).equals(file)) {
      return tarn.withHome(Path.of(home));
    }
    throw new TarnException(
        ErrorCode.CATALOG_UNAVAILABLE,
        "this process of the cluster does not have the catalog that the job was planned with. Name a server or a database in the option 'catalog', or in TARN_CATALOG on every process.");
  }

  private static boolean isNamedByVariable() {
    return !System.getenv().getOrDefault("TARN_CATALOG", "").isEmpty();
  }

  private static String fileIn(Path home) {
    try {
      return String.valueOf(
          Files.readAttributes(home.resolve("catalog.db"), BasicFileAttributes.class).fileKey());
    } catch (IOException e) {
      return "none";
    }
  }
}
