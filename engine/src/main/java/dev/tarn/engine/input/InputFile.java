package dev.tarn.engine.input;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.ReadOptions.FileFormat;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * One file of input.
 *
 * @param name what messages call it
 * @param folders the values that its key=value folders give, outermost first
 */
record InputFile(
    String name,
    Path path,
    long bytes,
    FileFormat format,
    boolean gzipped,
    Map<String, Node> folders) {
  private static final int BUFFER = 1 << 16;

  /** The file's content, unpacked. */
  InputStream open() throws IOException {
    return unpack(Files.newInputStream(path), gzipped);
  }

  static InputStream unpack(InputStream stored, boolean gzipped) throws IOException {
    try {
      return gzipped ? new GZIPInputStream(stored, BUFFER) : stored;
    } catch (IOException e) {
      stored.close();
      throw e;
    }
  }

  /** This file, or an unpacked copy of it in the scratch folder. */
  InputFile unpacked(Database database) {
    if (!gzipped) {
      return this;
    }
    Path copy = database.newScratchPath(".input");
    try (InputStream content = open()) {
      return new InputFile(name, copy, Files.copy(content, copy), format, false, folders);
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  /** The folder columns that the file itself lacks. */
  Node.Fields foldersBeyond(List<String> columns) {
    List<String> names =
        folders.keySet().stream()
            .filter(key -> columns.stream().noneMatch(key::equalsIgnoreCase))
            .toList();
    return new Node.Fields(
        names, names.stream().map(key -> folders.getOrDefault(key, Node.MISSING)).toList());
  }

  Place place() {
    return Place.of(name);
  }

  static TarnException unreadable(String name, IOException failure) {
    if (failure instanceof EOFException || failure instanceof ZipException) {
      return Place.of(name)
          .invalid("the gzip data is truncated or damaged. Copy or export the file again.");
    }
    return TarnException.wrap(ErrorCode.STORAGE_FAILED, "reading " + name, failure);
  }
}
