package dev.tarn.hudi;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.format.DataFile;
import dev.tarn.storage.ParquetFiles;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Releases before 1.1 disagree on whether a complex key of one column starts with its name. */
final class KeySpelling {
  /** Of a large table, so many files are looked at, spread from the oldest to the newest. */
  private static final int SAMPLES = 16;

  private KeySpelling() {}

  static boolean isInDoubt(TableConfig config) {
    return KeyGenerator.of(config) == KeyGenerator.COMPLEX
        && config.list(TableConfig.KEY_FIELDS).size() == 1
        && config.hasMetaColumns()
        && !config.is(TableConfig.INITIAL_VERSION, "9");
  }

  /** The generator that spells keys as the table's files have them. */
  static KeyGenerator of(HudiSnapshot snapshot) throws IOException {
    if (!isInDoubt(snapshot.config())) {
      return KeyGenerator.of(snapshot.config());
    }
    String column = snapshot.definition().key().get(0);
    List<DataFile> files = snapshot.files().stream().filter(file -> file.rows() > 0).toList();
    Set<KeyGenerator> seen = EnumSet.noneOf(KeyGenerator.class);
    for (int i = 0; i < Math.min(SAMPLES, files.size()); i++) {
      DataFile file =
          files.get(files.size() <= SAMPLES ? i : i * (files.size() - 1) / (SAMPLES - 1));
      try (ParquetColumns rows =
          new ParquetColumns(
              ParquetFiles.input(snapshot.table().storage(), file.location(), file.bytes()))) {
        rows.forFirst(
            1,
            List.of(AvroSchemas.RECORD_KEY, column),
            row -> {
              String key = row.getString(AvroSchemas.RECORD_KEY, 0);
              seen.add(
                  key.startsWith(column + ":") && !key.equals(ParquetColumns.text(row, column))
                      ? KeyGenerator.COMPLEX
                      : KeyGenerator.SIMPLE);
            });
      }
    }
    if (seen.size() != 1) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "Tarn cannot change rows of "
              + snapshot.table().root()
              + " safely: it uses a complex key of one column, which has two spellings, and its files do not agree on one. Nothing was changed; use the engine that wrote it.");
    }
    return seen.iterator().next();
  }
}
