package dev.tarn.locks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.delta.storage.HDFSLogStore;
import java.io.BufferedWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Iterator;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * For {@code spark.delta.logStore.SCHEME.impl}. Delta's defaults for the local disk and S3 look and
 * then write, so that two processes can both win a version. This publishes as Tarn does, by a hard
 * link or a conditional put, which fail when the name is taken.
 */
public final class DeltaLogStore extends HDFSLogStore {
  private static final String IF_ABSENT = "fs.option.create.conditional.overwrite";

  public DeltaLogStore(Configuration settings) {
    super(settings);
  }

  @Override
  public void write(Path path, Iterator<String> lines, Boolean overwrite, Configuration settings)
      throws IOException {
    Path file = resolvePathOnPhysicalStorage(path, settings);
    if (isObject(file)) {
      put(file.getFileSystem(settings), file, lines, overwrite);
    } else if (overwrite || Stores.isHdfs(file)) {
      super.write(path, lines, overwrite, settings);
    } else {
      link(Stores.onDisk(file), lines);
    }
  }

  @Override
  public Boolean isPartialWriteVisible(Path path, Configuration settings) {
    return path.toUri().getScheme() == null || !isObject(path);
  }

  private static boolean isObject(Path file) {
    return !Stores.isLocal(file) && !Stores.isHdfs(file);
  }

  private static void put(FileSystem files, Path file, Iterator<String> lines, boolean overwrite)
      throws IOException {
    if (!files.hasPathCapability(file, IF_ABSENT)) {
      throw new IOException(
          "Hadoop has no conditional put for " + file + ". Use s3a:// with Hadoop 3.4.2 or later.");
    }
    // All of it first, as closing the stream after a failure would publish a part.
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    lines.forEachRemaining(line -> content.writeBytes((line + "\n").getBytes(UTF_8)));
    FSDataOutputStreamBuilder<?, ?> request = files.createFile(file).overwrite(overwrite);
    if (!overwrite) {
      request.must(IF_ABSENT, true);
    }
    try (OutputStream out = request.build()) {
      content.writeTo(out);
    } catch (IOException e) {
      if (overwrite || !files.exists(file)) {
        throw e;
      }
      // A put that is repeated after a lost reply meets its own file.
      if (!Arrays.equals(Stores.read(files, file), content.toByteArray())) {
        throw new FileAlreadyExistsException(file.toString());
      }
    }
  }

  private static void link(java.nio.file.Path file, Iterator<String> lines) throws IOException {
    java.nio.file.Path draft =
        Files.createDirectories(requireNonNull(file.getParent()))
            .resolve(".tarn-" + UUID.randomUUID() + ".tmp");
    try {
      try (FileChannel channel =
              FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
          Writer out =
              new BufferedWriter(
                  new OutputStreamWriter(Channels.newOutputStream(channel), UTF_8))) {
        while (lines.hasNext()) {
          out.append(lines.next()).append('\n');
        }
        out.flush();
        channel.force(false);
      }
      // It throws the very exception by which Delta knows a lost race.
      Files.createLink(file, draft);
    } finally {
      // Failing here would report a published file as not written.
      boolean unused = draft.toFile().delete();
    }
  }
}
