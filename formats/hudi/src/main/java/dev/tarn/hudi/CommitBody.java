package dev.tarn.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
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
 * @param written the ids of the file groups that were written
 * @param replaced the ids of the file groups that were replaced, by partition
 */
record CommitBody(
    String operation,
    Map<String, String> extra,
    List<String> written,
    Map<String, List<String>> replaced) {
  static final String SCHEMA = "schema";
  static final String BATCH_ID = "tarn.batch-id";

  static CommitBody parse(byte[] body) throws IOException {
    Object root = Map.of();
    if (body.length > 0) {
      root = body[0] == '{' ? new ObjectMapper().readValue(body, Map.class) : record(body);
    }
    Map<String, String> extra = new HashMap<>();
    entries(root, "extraMetadata")
        .forEach((key, value) -> extra.put(key.toString(), Objects.toString(value, "")));
    List<String> written = new ArrayList<>();
    for (Object stats : entries(root, "partitionToWriteStats").values()) {
      ((List<?>) stats).forEach(stat -> written.add(String.valueOf(field(stat, "fileId"))));
    }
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
