package dev.tarn.server.iceberg;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.catalog.Entry;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.iceberg.IcebergFormat;
import dev.tarn.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.NotFoundException;

/** Reads and writes metadata files. They never change, so each table's newest is kept in memory. */
final class MetadataFiles {
  private static final int MAX_FILE_BYTES = 256 << 20;
  private static final long CACHE_BYTES = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4);

  /** How much memory a document takes, parsed and serialized, for each byte of its JSON. */
  private static final int WEIGHT = 8;

  private static final Pattern NUMBERED =
      Pattern.compile("(?:v(\\d{1,9})|(\\d{1,7})-.*?)(?:\\.gz)?\\.metadata\\.json(?:\\.gz)?");

  /** Who named a file. */
  private enum Source {
    CATALOG,
    CLIENT
  }

  private final Storage storage;
  private final Cache<Long, Document> newest =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHE_BYTES / WEIGHT)
          .<Long, Document>weigher((table, document) -> document.reply().length)
          .build();

  MetadataFiles(Storage storage) {
    this.storage = storage;
  }

  Document current(Entry table) {
    if (table.table().metadata().isEmpty()) {
      // A file-system table that was made anew reuses its files' names, so these are not kept.
      Location folder = table.table().location();
      Location last =
          new IcebergFormat(storage)
              .currentMetadata(folder)
              .orElseThrow(() -> missing(folder + "/metadata"));
      return read(last, last.toString(), Source.CATALOG);
    }
    String file = table.table().metadata().orElseThrow();
    Location location = Location.parse(file);
    Document known = newest.getIfPresent(table.revision().id());
    // Looking is free on a local disk, and a table whose folder was deleted should not seem well.
    if (known != null
        && known.file().equals(file)
        && (!location.isLocal() || storage.exists(location))) {
      return known;
    }
    return remember(table, read(location, file, Source.CATALOG)).document();
  }

  Loaded remember(Entry table, Document document) {
    newest.put(table.revision().id(), document);
    return new Loaded(table, document);
  }

  /** Reads a file that a client names. */
  Document read(Location file) {
    return read(file, file.toString(), Source.CLIENT);
  }

  private Document read(Location location, String file, Source source) {
    long bytes = storage.stat(location).orElseThrow(() -> missing(file)).bytes();
    if (bytes > MAX_FILE_BYTES) {
      throw tooLarge(file);
    }
    try {
      byte[] content = storage.read(location);
      if (isCompressed(file)) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(content))) {
          content = in.readNBytes(MAX_FILE_BYTES + 1);
        }
        if (content.length > MAX_FILE_BYTES) {
          throw tooLarge(file);
        }
      }
      return source == Source.CLIENT
          ? Document.of(Document.parse(file, content))
          : Document.stored(file, content);
    } catch (IOException | RuntimeException e) {
      if (!storage.exists(location)) {
        throw missing(file);
      }
      throw e instanceof TarnException known
          ? known
          : Document.unreadable(
              source == Source.CLIENT ? ErrorCode.INVALID_INPUT : ErrorCode.TABLE_DAMAGED, file, e);
    }
  }

  private static NotFoundException missing(String file) {
    return new NotFoundException("Failed to open input stream for file: %s", file);
  }

  private static TarnException tooLarge(String file) {
    return new TarnException(
        ErrorCode.LIMIT_EXCEEDED,
        file
            + " holds more than "
            + (MAX_FILE_BYTES >> 20)
            + " MB of metadata. Expire snapshots first.");
  }

  /** Whether a file is a file-system table's, whose next version any writer may add by path. */
  static boolean isByPath(Location file) {
    return file.name().startsWith("v") && NUMBERED.matcher(file.name()).matches();
  }

  /**
   * Gives metadata the name of its file, which is numbered after the one before. Writes nothing.
   */
  static Document named(TableMetadata metadata, Optional<String> before) {
    return Wire.checking(
        () -> {
          String number = Integer.toString(before.map(file -> number(file) + 1).orElse(0));
          String name =
              "0".repeat(Math.max(0, 5 - number.length()))
                  + number
                  + "-"
                  + UUID.randomUUID()
                  + extension(metadata);
          return Document.of(
              TableMetadata.buildFrom(metadata)
                  .withMetadataLocation(folder(metadata).resolve(name).toString())
                  .discardChanges()
                  .build());
        });
  }

  /** Refuses a compression that Iceberg does not know. */
  static String extension(TableMetadata metadata) {
    return Wire.checking(
        () ->
            TableMetadataParser.getFileExtension(
                metadata.property(
                    TableProperties.METADATA_COMPRESSION,
                    TableProperties.METADATA_COMPRESSION_DEFAULT)));
  }

  private static int number(String file) {
    Matcher match = NUMBERED.matcher(file.substring(file.lastIndexOf('/') + 1));
    return match.matches()
        ? Integer.parseInt(Objects.requireNonNullElse(match.group(1), match.group(2)))
        : -1;
  }

  private static Location folder(TableMetadata metadata) {
    String chosen = metadata.properties().get(TableProperties.WRITE_METADATA_LOCATION);
    return chosen == null
        ? Location.parse(metadata.location()).resolve("metadata")
        : Location.parse(chosen);
  }

  /**
   * Makes files durable, and only then has the catalog point at them. They are deleted again only
   * when it is certain that it does not.
   */
  <T> T publish(List<Document> documents, Supplier<T> point) {
    try {
      documents.forEach(this::write);
      return point.get();
    } catch (TarnException e) {
      if (Attempts.changedNothing(e)) {
        documents.forEach(document -> discard(Location.parse(document.file())));
      }
      throw e;
    }
  }

  private void write(Document document) {
    try {
      byte[] content = document.json();
      if (isCompressed(document.file())) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
          out.write(content);
        }
        content = packed.toByteArray();
      }
      storage.putNew(Location.parse(document.file()), content);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "writing " + document.file(), e);
    }
  }

  private static boolean isCompressed(String file) {
    return file.endsWith(".gz.metadata.json") || file.endsWith(".gz");
  }

  /**
   * After a commit, deletes the files that left the metadata log, if the table asks for that. A
   * registered log can name anything, so only metadata files of the table's own folder go.
   */
  void tidy(TableMetadata before, TableMetadata after) {
    if (after.propertyAsBoolean(
            TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
            TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED_DEFAULT)
        && after.propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
      Set<String> gone = new HashSet<>();
      before.previousFiles().forEach(logged -> gone.add(logged.file()));
      after.previousFiles().forEach(logged -> gone.remove(logged.file()));
      for (String file : gone) {
        Location own = folder(after).resolve(file.substring(file.lastIndexOf('/') + 1));
        if (number(file) >= 0
            && file.endsWith(own.toString())
            && !own.toString().equals(before.metadataFileLocation())) {
          discard(own);
        }
      }
    }
  }

  /** Leaves a note, for any server to find, that the catalog chose a staged table's folder. */
  void markStaged(TableMetadata metadata) {
    try {
      storage.putNew(mark(metadata), new byte[0]);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "writing in " + metadata.location(), e);
    }
  }

  boolean isStaged(TableMetadata metadata) {
    return storage.exists(mark(metadata));
  }

  void unmarkStaged(TableMetadata metadata) {
    discard(mark(metadata));
  }

  private static Location mark(TableMetadata metadata) {
    return Location.parse(metadata.location())
        .resolve("metadata/staged-" + Wire.checking(() -> UUID.fromString(metadata.uuid())));
  }

  private void discard(Location file) {
    try {
      storage.delete(file);
    } catch (TarnException e) {
      // Nothing refers to the file, and the request's outcome is already settled.
    }
  }
}
