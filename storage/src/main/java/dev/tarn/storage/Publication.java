package dev.tarn.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes a file under a hidden name, and gives it its real name in one step on close. */
final class Publication extends OutputStream {
  enum Mode {
    IF_ABSENT,
    REPLACE,
    /** Named before it is flushed, which lets a journal make both durable in one write. */
    NEW
  }

  private final Path target;
  private final Path draft;
  private final Mode mode;
  private final FileChannel channel;
  private boolean broken;

  Publication(Path target, Mode mode) throws IOException {
    this.target = target;
    this.mode = mode;
    Path folder = makeFolder(requireNonNull(target.getParent()));
    this.draft = folder.resolve(Storage.draftName());
    this.channel = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  static void write(Path target, byte[] content, Mode mode) throws IOException {
    try (Publication out = new Publication(target, mode)) {
      out.write(content);
    }
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value});
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(bytes, offset, length);
    try {
      while (buffer.hasRemaining()) {
        channel.write(buffer);
      }
    } catch (IOException e) {
      broken = true;
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    if (!channel.isOpen()) {
      return;
    }
    try (channel) {
      if (broken) {
        throw new IOException("an earlier write to " + target + " failed");
      }
      if (mode == Mode.NEW) {
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        channel.force(false);
        syncEntryOf(target);
        return;
      }
      channel.force(false);
      if (mode == Mode.IF_ABSENT) {
        link(draft, target);
        syncEntryOf(target);
      } else {
        dropChecksum(target);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      }
    } finally {
      // Failing here would report a published file as not written.
      boolean unused = draft.toFile().delete();
    }
  }

  /** Unlike a rename, a hard link fails when the name is taken. */
  private static void link(Path existing, Path target) throws IOException {
    if (!Files.exists(target)) {
      dropChecksum(target);
    }
    Files.createLink(target, existing);
  }

  /** Hadoop's readers reject a file whose side checksum belongs to an earlier content. */
  static void dropChecksum(Path file) throws IOException {
    Path checksum = file.resolveSibling("." + file.getFileName() + ".crc");
    if (Files.exists(checksum)) {
      Files.deleteIfExists(checksum);
    }
  }

  /** Makes a folder and those above it, so that they survive a loss of power. */
  static Path makeFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      makeFolder(requireNonNull(folder.getParent()));
      Files.createDirectories(folder);
      syncEntryOf(folder);
    }
    return folder;
  }

  /** A name is durable only once its folder is. */
  static void syncEntryOf(Path file) {
    try (FileChannel folder = FileChannel.open(requireNonNull(file.getParent()))) {
      folder.force(true);
    } catch (IOException e) {
      // Some file systems cannot, and the file is published either way.
    }
  }
}
