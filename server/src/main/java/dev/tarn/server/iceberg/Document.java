package dev.tarn.server.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * A table's metadata, serialized once for its file and for every reply that carries it. A stored
 * one is parsed only when it is to be changed.
 */
final class Document {
  private final String file;

  /** The specification's LoadTableResult, which is also its CommitTableResponse. */
  private final byte[] reply;

  private final int start;
  private volatile @Nullable TableMetadata parsed;

  private Document(String file, byte[] json) {
    String location =
        file.isEmpty()
            ? ""
            : "\"metadata-location\":\""
                + new String(JsonStringEncoder.getInstance().quoteAsString(file))
                + "\",";
    byte[] head = ("{" + location + "\"metadata\":").getBytes(UTF_8);
    this.file = file;
    start = head.length;
    reply = Arrays.copyOf(head, start + json.length + 1);
    System.arraycopy(json, 0, reply, start, json.length);
    reply[reply.length - 1] = '}';
  }

  static Document of(TableMetadata metadata) {
    try (ByteArrayBuilder bytes = new ByteArrayBuilder(8192)) {
      try (JsonGenerator out = JsonUtil.factory().createGenerator(bytes)) {
        TableMetadataParser.toJson(metadata, out);
      }
      Document document =
          new Document(
              Objects.requireNonNullElse(metadata.metadataFileLocation(), ""), bytes.toByteArray());
      document.parsed = metadata;
      return document;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes a file's bytes as they are, if they can stand inside a reply: one object in UTF-8. */
  static Document stored(String file, byte[] json) throws IOException {
    if (json.length > 1 && json[0] == '{' && json[1] != 0) {
      try (JsonParser in = JsonUtil.factory().createParser(json)) {
        in.nextToken();
        if (in.skipChildren().nextToken() == null) {
          return new Document(file, json);
        }
      }
    }
    return of(parse(file, json));
  }

  static TableMetadata parse(String file, byte[] json) throws IOException {
    return TableMetadataParser.fromJson(file, JsonUtil.mapper().readTree(json));
  }

  TableMetadata metadata() {
    TableMetadata metadata = parsed;
    if (metadata == null) {
      try {
        metadata = parse(file, json());
      } catch (IOException | RuntimeException e) {
        throw unreadable(ErrorCode.TABLE_DAMAGED, file, e);
      }
      parsed = metadata;
    }
    return metadata;
  }

  /** It never quotes the content, as that may be any file of the warehouse. */
  static TarnException unreadable(ErrorCode code, String file, Exception cause) {
    return new TarnException(
        code,
        file + " cannot be read as Iceberg metadata. Register a whole *.metadata.json file.",
        cause);
  }

  /** Where the metadata is, or is to be, stored. Empty for a staged table. */
  String file() {
    return file;
  }

  byte[] json() {
    return Arrays.copyOfRange(reply, start, reply.length - 1);
  }

  /** Shared, and never to be changed. */
  byte[] reply() {
    return reply;
  }

  /** With only the snapshots that branches and tags name. */
  Document withoutHistory() {
    return of(
        TableMetadata.buildFrom(metadata())
            .withMetadataLocation(file)
            .suppressHistoricalSnapshots()
            .build());
  }
}
