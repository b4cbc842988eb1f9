package dev.tarn.engine.input;

import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Tells a table's folder from a folder of input, which is all that reading knows of formats. */
final class TableFolders {
  private static final List<String> MARKS = List.of("_delta_log", ".hoodie/hoodie.properties");
  private static final String VERSIONS = "metadata";

  private TableFolders() {}

  /** A folder that cannot be looked into, as those above the input may be, is no table. */
  static boolean isTable(Path folder) throws IOException {
    if (MARKS.stream().anyMatch(mark -> Files.exists(folder.resolve(mark)))) {
      return true;
    } else if (!Files.isDirectory(folder.resolve(VERSIONS))) {
      return false;
    }
    try (Stream<Path> files = Files.list(folder.resolve(VERSIONS))) {
      return files.anyMatch(file -> isVersion(file.getFileName().toString()));
    }
  }

  static boolean isTable(Storage storage, Location folder) {
    return MARKS.stream().anyMatch(mark -> storage.exists(folder.resolve(mark)))
        || storage.list(folder.resolve(VERSIONS)).stream().anyMatch(TableFolders::isVersion);
  }

  private static boolean isVersion(String name) {
    return name.contains(".metadata.json");
  }

  static TarnException refusal(String folder) {
    return Place.of(folder)
        .invalid(
            "this folder is a table, and its files may hold deleted or replaced rows. Export its rows with tarn query, and load those.");
  }
}
