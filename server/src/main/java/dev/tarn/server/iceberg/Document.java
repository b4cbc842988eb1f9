package dev.tarn.server.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/** A table's metadata, serialized once for its file and for every reply that carries it. */
final class Document {
  private final TableMetadata metadata;
  private final byte[] json;

  /** The opening of a reply, up to the metadata. */
  private final byte[] head;

  Document(TableMetadata metadata) {
    this.metadata = metadata;
    try (ByteArrayBuilder bytes = new ByteArrayBuilder(8192)) {
      try (JsonGenerator out = JsonUtil.factory().createGenerator(bytes)) {
        TableMetadataParser.toJson(metadata, out);
      }
      json = bytes.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String file = metadata.metadataFileLocation();
    head =
        ("{"
                + (file == null
                    ? ""
                    : "\"metadata-location\":\""
                        + new String(JsonStringEncoder.getInstance().quoteAsString(file))
                        + "\",")
                + "\"metadata\":")
            .getBytes(UTF_8);
  }

  TableMetadata metadata() {
    return metadata;
  }

  /** Where the metadata is, or is to be, stored. A staged table's has no such place. */
  String file() {
    return metadata.metadataFileLocation();
  }

  /** Shared, and never to be changed. */
  byte[] json() {
    return json;
  }

  /** With only the snapshots that branches and tags name. */
  Document withoutHistory() {
    return new Document(
        TableMetadata.buildFrom(metadata)
            .withMetadataLocation(file())
            .suppressHistoricalSnapshots()
            .build());
  }

  /** Writes the specification's LoadTableResult, which is also its CommitTableResponse. */
  void sendTo(HttpServletResponse reply) throws IOException {
    reply.setContentLength(head.length + json.length + 1);
    OutputStream out = reply.getOutputStream();
    out.write(head);
    out.write(json);
    out.write('}');
  }
}
