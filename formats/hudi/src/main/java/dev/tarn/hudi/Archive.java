package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.core.Location;
import dev.tarn.core.TimelineEntry.State;
import dev.tarn.storage.ParquetFiles;
import dev.tarn.storage.StoreFileSystem;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.avro.model.HoodieArchivedMetaEntry;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.block.HoodieDataBlock;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;

/** The completed actions that have been moved off the active timeline, with their bodies. */
final class Archive {
  /** How much of each action to read. */
  enum Detail {
    TIMES,
    BODIES
  }

  private static final String TIME = "instantTime";
  private static final String COMPLETION = "completionTime";
  private static final String ACTION = "action";
  private static final String BODY = "metadata";
  private static final String MANIFEST = "manifest_";
  private static final byte[] NO_BODY = new byte[0];

  private Archive() {}

  static Map<Event, byte[]> read(TableFolder table, TableConfig config, Detail detail)
      throws IOException {
    Location folder = table.meta(config.historyPath());
    return config.storesCompletionTimes()
        ? fromTree(table, folder, detail)
        : Logs.read(table, folder, detail);
  }

  /** From version 8: the Parquet files that the current manifest names. */
  private static Map<Event, byte[]> fromTree(TableFolder table, Location folder, Detail detail)
      throws IOException {
    Map<Event, byte[]> found = new HashMap<>();
    Optional<String> manifest = manifest(table, folder);
    if (manifest.isEmpty()) {
      return found;
    }
    List<String> columns =
        detail == Detail.BODIES
            ? List.of(TIME, COMPLETION, ACTION, BODY)
            : List.of(TIME, COMPLETION, ACTION);
    for (JsonNode file :
        Json.MAPPER.readTree(table.storage().read(folder.resolve(manifest.get()))).path("files")) {
      Location location = folder.resolve(file.path("fileName").asText());
      if (!folder.contains(location)) {
        throw new IOException(manifest.get() + " names a file outside " + folder);
      }
      try (ParquetColumns rows =
          new ParquetColumns(ParquetFiles.input(table.storage(), location))) {
        rows.forEach(
            columns,
            row ->
                found.put(
                    Event.requested(row.getString(TIME, 0), row.getString(ACTION, 0))
                        .completedAt(row.getString(COMPLETION, 0)),
                    ParquetColumns.has(row, BODY) ? row.getBinary(BODY, 0).getBytes() : NO_BODY));
      }
    }
    return found;
  }

  /** Hudi deletes the version file before it writes the next. */
  private static Optional<String> manifest(TableFolder table, Location folder) throws IOException {
    return table
        .read(folder.resolve("_version_"))
        .map(text -> new String(text, UTF_8).strip())
        .filter(version -> version.matches("\\d+"))
        .map(version -> MANIFEST + version)
        .or(
            () ->
                table.storage().list(folder).stream()
                    .filter(name -> name.matches(MANIFEST + "\\d+"))
                    .max(Comparator.comparing(String::length).thenComparing(name -> name)));
  }

  /** Before version 8: Hudi's log files. Apart, as they need much of the library. */
  private static final class Logs {
    private static final Map<String, String> BODY_FIELDS =
        Map.of(
            Event.COMMIT, "hoodieCommitMetadata",
            Event.DELTA_COMMIT, "hoodieCommitMetadata",
            Event.REPLACE_COMMIT, "hoodieReplaceCommitMetadata",
            Event.CLEAN, "hoodieCleanMetadata");

    static Map<Event, byte[]> read(TableFolder table, Location folder, Detail detail)
        throws IOException {
      Map<Event, byte[]> found = new HashMap<>();
      HoodieSchema schema = HoodieSchema.fromAvroSchema(HoodieArchivedMetaEntry.getClassSchema());
      try (HoodieStorage storage =
          new HoodieHadoopStorage(table.address(), table.libraryStorage())) {
        for (String name : table.storage().list(folder)) {
          if (!name.startsWith(".commits_.archive.")) {
            continue;
          }
          HoodieLogFile log =
              new HoodieLogFile(
                  new StoragePath(StoreFileSystem.plainAddress(folder.resolve(name))));
          try (HoodieLogFormat.Reader blocks = HoodieLogFormat.newReader(storage, log, schema)) {
            while (blocks.hasNext()) {
              if (blocks.next() instanceof HoodieDataBlock block) {
                add(block, detail, found);
              }
            }
          }
        }
      }
      return found;
    }

    private static void add(HoodieDataBlock block, Detail detail, Map<Event, byte[]> found)
        throws IOException {
      try (ClosableIterator<HoodieRecord<Object>> records =
          block.getRecordIterator(HoodieRecord.HoodieRecordType.AVRO)) {
        while (records.hasNext()) {
          GenericRecord entry = (GenericRecord) records.next().getData();
          if (Objects.toString(entry.get("actionState"), "COMPLETED").equals("COMPLETED")) {
            Event event =
                Event.requested(
                    entry.get("commitTime").toString(), entry.get("actionType").toString());
            found.put(
                event.in(State.COMPLETED),
                detail == Detail.BODIES
                        && CommitBody.field(entry, BODY_FIELDS.getOrDefault(event.action(), ""))
                            instanceof GenericRecord body
                    ? CommitBody.bytes(body)
                    : NO_BODY);
          }
        }
      }
    }
  }
}
