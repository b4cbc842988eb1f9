package dev.tarn.storage;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.Location;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The local disk. */
final class LocalStore implements Store {
  @Override
  public List<Storage.Entry> list(Location folder) throws IOException {
    return entries(folder);
  }

  /** Links below the folder are neither followed nor listed. */
  @Override
  public List<Storage.Entry> walk(Location folder) throws IOException {
    List<Storage.Entry> files = new ArrayList<>();
    for (Storage.Entry entry : entries(folder, LinkOption.NOFOLLOW_LINKS)) {
      files.addAll(entry.folder() ? walk(entry.location()) : List.of(entry));
    }
    return files;
  }

  private static List<Storage.Entry> entries(Location folder, LinkOption... links)
      throws IOException {
    List<Storage.Entry> found = new ArrayList<>();
    if (Files.isDirectory(folder.toPath())) {
      try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder.toPath())) {
        for (Path path : paths) {
          entry(Location.of(path), links).ifPresent(found::add);
        }
      } catch (DirectoryIteratorException e) {
        throw new IOException(e);
      } catch (NoSuchFileException e) {
        // Another process has just removed it.
      }
    }
    return found;
  }

  @Override
  public Optional<Storage.Entry> stat(Location location) throws IOException {
    return entry(location);
  }

  private static Optional<Storage.Entry> entry(Location location, LinkOption... links)
      throws IOException {
    try {
      BasicFileAttributes file =
          Files.readAttributes(location.toPath(), BasicFileAttributes.class, links);
      return file.isDirectory() || file.isRegularFile()
          ? Optional.of(
              new Storage.Entry(
                  location, file.size(), file.lastModifiedTime().toInstant(), file.isDirectory()))
          : Optional.empty();
    } catch (AccessDeniedException e) {
      throw e;
    } catch (FileSystemException e) {
      // It is missing, or a file stands where its path has a folder.
      return Optional.empty();
    }
  }

  @Override
  public InputStream read(Location file) throws IOException {
    try {
      return Files.newInputStream(file.toPath());
    } catch (FileSystemException e) {
      throw entry(file).isPresent() ? e : new NoSuchFileException(file.path());
    }
  }

  @Override
  public boolean putIfAbsent(Location file, byte[] content) throws IOException {
    try {
      Publication.write(file.toPath(), content, Publication.Mode.IF_ABSENT);
      return true;
    } catch (FileAlreadyExistsException e) {
      // It is also what making the folder throws when a file has its name.
      if (!Files.exists(file.toPath())) {
        throw e;
      }
      return false;
    }
  }

  @Override
  public void putNew(Location file, byte[] content) throws IOException {
    Publication.write(file.toPath(), content, Publication.Mode.NEW);
  }

  @Override
  public void put(Location file, byte[] content) throws IOException {
    Publication.write(file.toPath(), content, Publication.Mode.REPLACE);
  }

  @Override
  public void upload(Path source, Location file) throws IOException {
    Path target = file.toPath();
    Publication.makeFolder(requireNonNull(target.getParent()));
    Files.move(source, target);
    try (FileChannel channel = FileChannel.open(target, StandardOpenOption.WRITE)) {
      channel.force(false);
    }
    Publication.syncEntryOf(target);
  }

  @Override
  public void delete(Location location) throws IOException {
    Files.deleteIfExists(location.toPath());
    Publication.dropChecksum(location.toPath());
  }

  @Override
  public void makeFolder(Location folder) throws IOException {
    Publication.makeFolder(folder.toPath());
  }
}
