package dev.tarn.storage;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * The local disk for the format libraries. Hadoop's own checks and then writes, so that two
 * processes can both win; it also forks chmod for every file and leaves checksum files about.
 */
public final class AtomicLocalFileSystem extends RawLocalFileSystem {
  static Configuration configuration() {
    Configuration settings = new Configuration(false);
    settings.set("fs.file.impl", AtomicLocalFileSystem.class.getName());
    // The cache is shared with whatever else in the process uses Hadoop's own implementation.
    settings.setBoolean("fs.file.impl.disable.cache", true);
    return settings;
  }

  @Override
  public String getScheme() {
    return "file";
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      @Nullable Progressable progress)
      throws IOException {
    java.nio.file.Path target = local(path);
    if (!overwrite && Files.exists(target)) {
      throw taken(path);
    }
    OutputStream out =
        new BufferedOutputStream(
            new Publication(
                target, overwrite ? Publication.Mode.REPLACE : Publication.Mode.IF_ABSENT)) {
          @Override
          public void close() throws IOException {
            try {
              super.close();
            } catch (FileAlreadyExistsException e) {
              throw taken(path);
            }
          }
        };
    return new FSDataOutputStream(out, null);
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      @Nullable FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      @Nullable Progressable progress)
      throws IOException {
    return create(path, overwrite, bufferSize, replication, blockSize, progress);
  }

  @Override
  public FSDataOutputStream createNonRecursive(
      Path path,
      @Nullable FsPermission permission,
      EnumSet<CreateFlag> flags,
      int bufferSize,
      short replication,
      long blockSize,
      @Nullable Progressable progress)
      throws IOException {
    return create(
        path, flags.contains(CreateFlag.OVERWRITE), bufferSize, replication, blockSize, progress);
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    if (Files.isDirectory(local(from)) || Files.isDirectory(local(to))) {
      return super.rename(from, to);
    }
    try {
      Publication.link(local(from), local(to));
    } catch (FileAlreadyExistsException | NoSuchFileException e) {
      return false;
    }
    delete(from, false);
    return true;
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    Publication.dropChecksum(local(path));
    return super.delete(path, recursive);
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    File file = pathToFile(path);
    String[] names = file.list();
    if (names == null) {
      return super.listStatus(path);
    }
    List<FileStatus> found = new ArrayList<>();
    for (String name : names) {
      if (!(name.startsWith(".") && (name.endsWith(".crc") || name.endsWith(".tmp")))) {
        try {
          found.add(getFileStatus(new Path(path, new Path(null, null, name))));
        } catch (FileNotFoundException e) {
          // Another process removed it since the listing.
        }
      }
    }
    return found.toArray(FileStatus[]::new);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    try {
      BasicFileAttributes file = Files.readAttributes(local(path), BasicFileAttributes.class);
      return new FileStatus(
          file.size(),
          file.isDirectory(),
          1,
          getDefaultBlockSize(path),
          file.lastModifiedTime().toMillis(),
          makeQualified(path));
    } catch (AccessDeniedException e) {
      throw e;
    } catch (java.nio.file.FileSystemException e) {
      throw new FileNotFoundException("File " + path + " does not exist");
    }
  }

  @Override
  public boolean mkdirs(Path path) throws IOException {
    Files.createDirectories(local(path));
    return true;
  }

  @Override
  public boolean mkdirs(Path path, @Nullable FsPermission permission) throws IOException {
    return mkdirs(path);
  }

  @Override
  public void setPermission(Path path, @Nullable FsPermission permission) {
    // The user's umask decides.
  }

  private java.nio.file.Path local(Path path) {
    return pathToFile(path).toPath();
  }

  private static IOException taken(Path path) {
    return new org.apache.hadoop.fs.FileAlreadyExistsException(path + " already exists");
  }
}
