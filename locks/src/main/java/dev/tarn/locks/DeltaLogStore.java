package dev.tarn.locks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.delta.storage.HDFSLogStore;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * For {@code spark.delta.logStore.file.impl}. Delta's default looks and then renames, so that on
 * the local disk two processes can both win a version. This publishes by a hard link, as Tarn does,
 * which fails when the name is taken.
 */
public final class DeltaLogStore extends HDFSLogStore {
  public DeltaLogStore(Configuration settings) {
    super(settings);
  }

  @Override
  public void write(Path path, Iterator<String> lines, Boolean overwrite, Configuration settings)
      throws IOException {
    Path file = resolvePathOnPhysicalStorage(path, settings);
    if (!Stores.isLocal(file) && !Stores.isHdfs(file)) {
      throw new IOException("Tarn's Delta log store is for the local disk and HDFS, not " + file);
    } else if (overwrite || Stores.isHdfs(file)) {
      super.write(path, lines, overwrite, settings);
    } else {
      link(Stores.onDisk(file), lines);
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
