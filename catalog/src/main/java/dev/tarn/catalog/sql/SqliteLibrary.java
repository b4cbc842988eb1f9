package dev.tarn.catalog.sql;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.sqlite.SQLiteJDBCLoader;

/**
 * Loads SQLite's native library. The driver unpacks a copy for each process and removes it only at
 * an orderly exit, so here the copy goes as soon as it is loaded.
 */
final class SqliteLibrary {
  private static final String FOLDER = "org.sqlite.tmpdir";
  private static boolean loaded;

  private SqliteLibrary() {}

  static synchronized void load() {
    if (loaded || System.getProperty(FOLDER) != null) {
      return;
    }
    try {
      Path folder = Files.createTempDirectory("tarn-sqlite");
      System.setProperty(FOLDER, folder.toString());
      try {
        loaded = SQLiteJDBCLoader.initialize();
      } finally {
        System.clearProperty(FOLDER);
        remove(folder);
      }
    } catch (Exception e) {
      throw TarnException.wrap(
          ErrorCode.CATALOG_UNAVAILABLE,
          "unpacking SQLite's library into the folder for temporary files",
          e);
    }
  }

  /** Some systems do not let a loaded library go; the driver tries again at exit. */
  private static void remove(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      if (files.allMatch(file -> file.toFile().delete())) {
        Files.delete(folder);
      }
    }
  }
}
