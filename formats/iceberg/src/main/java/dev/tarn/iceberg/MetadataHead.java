package dev.tarn.iceberg;

import com.fasterxml.jackson.core.JsonParser;
import dev.tarn.core.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** Whose a metadata file is and how recent, read without its schemas and snapshots. */
record MetadataHead(@Nullable String uuid, long sequence, long updated) {
  static final Comparator<MetadataHead> BY_AGE =
      Comparator.comparingLong(MetadataHead::sequence).thenComparingLong(MetadataHead::updated);

  /** A file that is no valid JSON, or is gone, is the oldest and belongs to no table. */
  static MetadataHead read(Storage storage, Location file) {
    String uuid = null;
    long sequence = -1;
    long updated = -1;
    try (InputStream in = storage.stream(file);
        JsonParser json =
            JsonUtil.factory()
                .createParser(file.name().contains(".gz") ? new GZIPInputStream(in) : in)) {
      json.nextToken();
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        json.nextToken();
        switch (key) {
          case "table-uuid" -> uuid = json.getText();
          case "last-sequence-number" -> sequence = json.getValueAsLong();
          case "last-updated-ms" -> updated = json.getValueAsLong();
          default -> json.skipChildren();
        }
        if (uuid != null && sequence >= 0 && updated >= 0) {
          break;
        }
      }
      return new MetadataHead(uuid, Math.max(0, sequence), updated);
    } catch (com.fasterxml.jackson.core.JsonProcessingException | NoSuchFileException e) {
      return new MetadataHead("", -1, -1);
    } catch (IOException e) {
      throw StorageIo.failure(file, e);
    }
  }
}
