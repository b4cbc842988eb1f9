package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/**
 * What Tarn needs from the body of a timeline file: JSON up to table version 7, Avro after it.
 *
 * @param extra the writer's own entries, the schema among them
 * @param written the base and log files that were written
 * @param replaced the ids of the file groups that were replaced, by partition
 */
record CommitBody(
    String operation,
    Map<String, String> extra,
    List<Written> written,
    Map<String, List<String>> replaced) {
  static final String SCHEMA = "schema";

  /** The schema with field ids, in a table that evolves on read. */
  static final String SCHEMA_WITH_IDS = "latest_schema";

  static final String BATCH_ID = "tarn.batch-id";

  /** Followed by a stream's name; the value is its position. */
  static final String STREAM = "tarn.stream.";

  /**
   * One written file.
   *
   * @param path below the table; empty in the workload of a pending write
   * @param rows negative if the writer did not say
   */
  record Written(String partition, String group, String path, long rows, long inserts, long bytes) {
    static Written of(Object partition, Object stat) {
      return new Written(
          partition.toString(),
          String.valueOf(field(stat, "fileId")),
          Objects.toString(field(stat, "path"), ""),
          field(stat, "numWrites") instanceof Number rows ? rows.longValue() : -1,
          field(stat, "numInserts") instanceof Number inserts ? inserts.longValue() : 0,
          field(stat, "fileSizeInBytes") instanceof Number bytes ? bytes.longValue() : -1);
    }

    String name() {
      return path.substring(path.lastIndexOf('/') + 1);
    }
  }

  static CommitBody parse(byte[] body) throws IOException {
    Object root = Map.of();
    if (body.length > 0) {
      root = body[0] == '{' ? Json.MAPPER.readValue(body, Map.class) : record(body);
    }
    Map<String, String> extra = new HashMap<>();
    entries(root, "extraMetadata")
        .forEach((key, value) -> extra.put(key.toString(), Objects.toString(value, "")));
    List<Written> written = new ArrayList<>();
    entries(root, "partitionToWriteStats")
        .forEach(
            (partition, stats) ->
                ((List<?>) stats).forEach(stat -> written.add(Written.of(partition, stat))));
    Map<String, List<String>> replaced = new HashMap<>();
    entries(root, "partitionToReplaceFileIds")
        .forEach(
            (partition, ids) ->
                replaced.put(
                    partition.toString(), ((List<?>) ids).stream().map(Object::toString).toList()));
    return new CommitBody(String.valueOf(field(root, "operationType")), extra, written, replaced);
  }

  /** Whether the body carries a batch id. Most bodies are ruled out without being parsed. */
  static boolean hasBatch(byte[] body, String batchId) throws IOException {
    return new String(body, UTF_8).contains(batchId)
        && batchId.equals(parse(body).extra().get(BATCH_ID));
  }

  /** Table services repeat the schema that they started with, which may be out of date. */
  boolean isTableService() {
    return Set.of("CLUSTER", "COMPACT", "LOG_COMPACT", "INDEX").contains(operation);
  }

  boolean isAnotherEngines() {
    return written.stream()
        .flatMap(file -> FileName.parse(file.name()).stream())
        .anyMatch(name -> !name.isTarns());
  }

  boolean isClustering() {
    return operation.equals("CLUSTER");
  }

  /** The ids of the file groups that were written or replaced. */
  Stream<String> groups() {
    return Stream.concat(
        written.stream().map(Written::group), replaced.values().stream().flatMap(List::stream));
  }

  String schema() {
    return extra.getOrDefault(SCHEMA, "");
  }

  static GenericRecord record(byte[] body) throws IOException {
    try (DataFileStream<GenericRecord> in =
        new DataFileStream<>(new ByteArrayInputStream(body), new GenericDatumReader<>())) {
      return in.next();
    }
  }

  static byte[] bytes(GenericRecord record) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> out =
        new DataFileWriter<>(
            new GenericDatumWriter<GenericRecord>(record.getSchema(), GenericData.get()))) {
      // Drawing the default marker would start the JDK's security providers.
      byte[] marker = new byte[16];
      ThreadLocalRandom.current().nextBytes(marker);
      out.create(record.getSchema(), bytes, marker).append(record);
    }
    return bytes.toByteArray();
  }

  static @Nullable Object field(Object parent, String name) {
    if (parent instanceof GenericRecord record) {
      return record.hasField(name) ? record.get(name) : null;
    }
    return ((Map<?, ?>) parent).get(name);
  }

  static Map<?, ?> entries(Object parent, String name) {
    return field(parent, name) instanceof Map<?, ?> map ? map : Map.of();
  }
}
