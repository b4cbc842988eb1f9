package dev.tarn.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.Alteration;
import dev.tarn.Tarn;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.format.Change;
import dev.tarn.format.DataFile;
import dev.tarn.format.Operation;
import dev.tarn.format.TableStore;
import dev.tarn.format.Transaction;
import dev.tarn.layout.Ordering;
import dev.tarn.metadata.Adapters;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Gives a small table the metadata of many commits and files, which would take hours to commit one
 * by one. The new files are described like its real ones; only Hudi, which lists them, gets any.
 */
final class LongHistory {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int ICEBERG_MANIFESTS = 50;
  private static final int CHECKPOINT_INTERVAL = 10;
  private static final DateTimeFormatter INSTANT =
      DateTimeFormatter.ofPattern("yyyyMMddHHmmssSSS").withZone(ZoneOffset.UTC);

  private final Path table;
  private final int commits;
  private final int files;
  private final TableStore store;
  private final List<DataFile> real;

  private LongHistory(Format format, Path table, int commits, int files) {
    this.table = table;
    this.commits = commits;
    this.files = files;
    this.store = Adapters.of(new Storage(), format).open(Location.of(table));
    this.real = store.current().files();
  }

  /** Grows a partitioned table of one commit to so many commits and files. */
  static void grow(Format format, Path table, int commits, int files) throws IOException {
    LongHistory history = new LongHistory(format, table, commits, files);
    switch (format) {
      case ICEBERG -> history.iceberg();
      case DELTA -> history.delta();
      case HUDI -> history.hudi();
    }
  }

  /** The numbers of the new files that fall to one of several commits. */
  private int[] share(int commit, int of, int added) {
    return IntStream.range(
            (int) ((long) added * commit / of), (int) ((long) added * (commit + 1) / of))
        .toArray();
  }

  /** Like a live table, it has a checkpoint and then the most commits that can follow one. */
  private void delta() throws IOException {
    Path log = table.resolve("_delta_log");
    List<JsonNode> lines = new ArrayList<>();
    for (String line : Files.readAllLines(log.resolve("%020d.json".formatted(0)))) {
      lines.add(JSON.readTree(line));
    }
    List<JsonNode> adds = lines.stream().filter(line -> line.has("add")).toList();
    int checkpoint = commits - CHECKPOINT_INTERVAL;
    int appends = 0;
    for (int version = 1; version < commits; version++) {
      if (version == checkpoint) {
        Tarn.open().table(table.toString()).alter(new Alteration().property("grown", "true"));
        continue;
      }
      StringBuilder commit = new StringBuilder(lines.get(0).toString()).append('\n');
      for (int file : share(appends++, commits - 2, files - real.size())) {
        JsonNode line = adds.get(file % adds.size()).deepCopy();
        String path = line.at("/add/path").asText();
        line.withObjectProperty("add")
            .put("path", path.replace(".parquet", "-" + file + ".parquet"));
        commit.append(line).append('\n');
      }
      Files.writeString(log.resolve("%020d.json".formatted(version)), commit);
    }
  }

  /** Real commits bring the files; the snapshots between them repeat the first one's. */
  private void iceberg() throws IOException {
    int appends = Math.min(ICEBERG_MANIFESTS, commits - 1);
    for (int commit = 0; commit < appends; commit++) {
      try (Transaction write = store.begin(store.current(), Operation.APPEND, List.of())) {
        List<DataFile> added = new ArrayList<>();
        for (int number : share(commit, appends, files - real.size())) {
          DataFile like = real.get(number % real.size());
          added.add(
              new DataFile(
                  write.newFile(like.partition()),
                  like.rows(),
                  like.bytes(),
                  like.partition(),
                  like.stats(),
                  like.pending()));
        }
        write.commit(
            store.current(), new Change(added, List.of(), Ordering.NONE, Optional.empty()));
      }
    }
    Path file = table.resolve("metadata/v" + (appends + 1) + ".metadata.json");
    JsonNode metadata = JSON.readTree(file.toFile());
    ArrayNode snapshots = metadata.withArrayProperty("snapshots");
    ArrayNode log = metadata.withArrayProperty("snapshot-log");
    for (int id = 1; snapshots.size() < commits; id++) {
      snapshots.insert(id, snapshots.get(0).<ObjectNode>deepCopy().put("snapshot-id", id));
      log.insert(id, log.get(0).<ObjectNode>deepCopy().put("snapshot-id", id));
    }
    JSON.writeValue(file.toFile(), metadata);
  }

  /** Starts again as table version 6, whose commits are JSON, with no metadata table or archive. */
  private void hudi() throws IOException {
    Path folder = table.resolve(".hoodie");
    Properties config = new Properties();
    try (InputStream in = Files.newInputStream(folder.resolve("hoodie.properties"))) {
      config.load(in);
    }
    config
        .keySet()
        .removeIf(
            key -> key.toString().matches(".*(metadata|index|timeline|initial|keygenerator).*"));
    config.putAll(Map.of("hoodie.table.version", "6", "hoodie.timeline.layout.version", "1"));
    Folders.delete(folder);
    try (OutputStream out =
        Files.newOutputStream(Files.createDirectory(folder).resolve("hoodie.properties"))) {
      config.store(out, null);
    }
    Instant start = Instant.now().minus(java.time.Duration.ofMinutes(commits + 1));
    for (int commit = 0; commit < commits; commit++) {
      String instant = INSTANT.format(start.plusSeconds(60L * commit));
      ObjectNode body =
          JSON.createObjectNode().put("operationType", "INSERT").put("compacted", false);
      body.putObject("extraMetadata")
          .put("schema", config.getProperty("hoodie.table.create.schema"));
      for (int number : share(commit, commits, files)) {
        DataFile like = real.get(number % real.size());
        String group = new UUID(number, number) + "-0";
        Path file =
            like.location().toPath().resolveSibling(group + "_0-0-0_" + instant + ".parquet");
        Files.createLink(file, like.location().toPath());
        String partition = like.location().parent().name();
        body.withObjectProperty("partitionToWriteStats")
            .withArrayProperty(partition)
            .addObject()
            .put("fileId", group)
            .put("path", table.relativize(file).toString())
            .put("partitionPath", partition)
            .put("prevCommit", "null")
            .put("numWrites", like.rows())
            .put("numInserts", like.rows())
            .put("totalWriteBytes", like.bytes())
            .put("fileSizeInBytes", like.bytes());
      }
      Files.createFile(folder.resolve(instant + ".commit.requested"));
      Files.createFile(folder.resolve(instant + ".inflight"));
      JSON.writeValue(folder.resolve(instant + ".commit").toFile(), body);
    }
    for (DataFile file : real) {
      Files.delete(file.location().toPath());
    }
  }
}
