package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.server.console.TablePage;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Where a table's page goes. It replaces an earlier page whole, and never any other file. */
final class PageFile {
  private static final String START = "<!doctype html>";

  private final Path path;

  PageFile(String name) throws IOException {
    path = Path.of(name).toAbsolutePath();
    if (Files.isDirectory(path) || !Files.isDirectory(requireNonNull(path.getParent()))) {
      throw TableCommand.usage(
          "--html takes a file in a local folder that exists, such as table.html, not "
              + name
              + ".");
    } else if (Files.exists(path) && !isReplaceable(path)) {
      throw TableCommand.usage(name + " exists and is not a web page. Give --html another name.");
    }
  }

  void write(TablePage page) {
    Path draft = path.resolveSibling(".tarn-" + UUID.randomUUID());
    try {
      try {
        try (Writer out = Files.newBufferedWriter(draft)) {
          page.writeTo(out);
        }
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "writing " + path, e);
    }
  }

  private static boolean isReplaceable(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(START.length()), UTF_8);
      return start.isEmpty() || start.equalsIgnoreCase(START);
    }
  }
}
