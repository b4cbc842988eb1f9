package dev.tarn.locks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A register in a folder on HDFS, as Hadoop's client reaches it. */
final class HdfsFiles extends NumberedFiles {
  private final FileSystem files;
  private final Path folder;

  HdfsFiles(FileSystem files, Path folder) {
    this.files = files;
    this.folder = folder;
  }

  @Override
  protected List<String> list() throws IOException {
    try {
      return Arrays.stream(files.listStatus(folder))
          .map(file -> file.getPath().getName())
          .collect(toList());
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  @Override
  protected Optional<String> get(String name) throws IOException {
    Path file = new Path(folder, name);
    try {
      return Optional.of(new String(Stores.read(files, file), UTF_8));
    } catch (IOException e) {
      // A file that is deleted while it is read fails in more ways than one.
      if (files.exists(file)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  @Override
  protected void putIfAbsent(String name, String text) throws IOException {
    Path draft = new Path(folder, ".tarn-" + UUID.randomUUID() + ".tmp");
    try (OutputStream out = files.create(draft, false)) {
      out.write(text.getBytes(UTF_8));
    }
    if (!files.rename(draft, new Path(folder, name))) {
      files.delete(draft, false);
    }
  }

  @Override
  protected void delete(String name) throws IOException {
    files.delete(new Path(folder, name), false);
  }
}
