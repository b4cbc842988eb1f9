package dev.tarn.storage;

import dev.tarn.core.Location;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Storage} as the format libraries take it, for their metadata. Hadoop's own file systems
 * check and then write, so that two processes can both win. A file is held in memory until closed.
 */
public final class StoreFileSystem extends FileSystem {
  private static final String STORAGE_ID = "tarn.storage.id";
  private static final List<String> SCHEMES =
      List.of("file", "s3", "s3a", "s3n", "webhdfs", "swebhdfs", "hdfs", "viewfs");
  private static final Map<String, String> STAND_INS =
      Map.of("webhdfs", "hdfs", "swebhdfs", "viewfs");
  private static final long BLOCK_SIZE = 32 << 20;

  // The libraries copy their settings as text, so these can only name the storage.
  private static final Map<Storage, String> IDS = new WeakHashMap<>();

  @SuppressWarnings("ModifiedButNotUsed") // It keeps a storage alive for as long as its settings.
  private static final Map<Configuration, Storage> OWNERS = new WeakHashMap<>();

  private static long lastId;

  private URI uri = URI.create("file:///");
  private String root = "";
  private @Nullable Storage storage;

  static synchronized Configuration configuration(Storage storage) {
    Configuration settings = new Configuration(false);
    settings.set(STORAGE_ID, IDS.computeIfAbsent(storage, unused -> Long.toString(++lastId)));
    for (String scheme : SCHEMES) {
      settings.set("fs." + scheme + ".impl", StoreFileSystem.class.getName());
      // The cache is shared with whatever else in the process uses Hadoop's own implementations.
      settings.setBoolean("fs." + scheme + ".impl.disable.cache", true);
    }
    OWNERS.put(settings, storage);
    return settings;
  }

  /**
   * An address for a library that refuses WebHDFS's schemes, under one that it knows. It means the
   * same place only to this file system, so it must not be stored in a table.
   */
  public static String plainAddress(Location location) {
    String[] parts = location.address().split(":", 2);
    return STAND_INS.getOrDefault(parts[0], parts[0]) + ":" + parts[1];
  }

  private static synchronized Storage named(String id) throws IOException {
    return IDS.entrySet().stream()
        .filter(entry -> entry.getValue().equals(id))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseThrow(() -> new IOException("the storage of these settings is gone"));
  }

  @Override
  public void initialize(URI name, Configuration settings) throws IOException {
    super.initialize(name, settings);
    setConf(settings);
    String authority = name.getRawAuthority();
    uri = URI.create(name.getScheme() + "://" + (authority == null ? "/" : authority));
    root =
        STAND_INS.keySet().stream()
                .filter(scheme -> name.getScheme().equals(STAND_INS.get(scheme)))
                .findFirst()
                .orElse(name.getScheme())
            + "://"
            + authority;
    storage = named(settings.get(STORAGE_ID));
  }

  private Storage storage() {
    return java.util.Objects.requireNonNull(storage);
  }

  private Location locate(Path path) {
    String inside = makeQualified(path).toUri().getPath();
    return new Location(uri.getAuthority() == null ? inside : root + inside);
  }

  @Override
  public URI getUri() {
    return uri;
  }

  @Override
  public String getScheme() {
    return uri.getScheme();
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return new FSDataInputStream(
        new Input(storage().open(locate(path), getFileStatus(path).getLen())));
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
    if (!overwrite && exists(path)) {
      throw new FileAlreadyExistsException(path + " already exists");
    }
    return new FSDataOutputStream(
        new ByteArrayOutputStream() {
          private boolean closed;

          @Override
          public void close() throws IOException {
            if (closed) {
              return;
            }
            closed = true;
            if (overwrite) {
              storage().put(locate(path), toByteArray());
            } else if (!storage().putIfAbsent(locate(path), toByteArray())) {
              throw new FileAlreadyExistsException(path + " already exists");
            }
          }
        },
        null);
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, @Nullable Progressable progress)
      throws IOException {
    throw new IOException("files are never appended to: " + path);
  }

  /** Moves a file, unless its new name is taken. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    try {
      if (!storage().putIfAbsent(locate(to), storage().read(locate(from)))) {
        return false;
      }
    } catch (NoSuchFileException e) {
      return false;
    }
    storage().delete(locate(from));
    return true;
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    Optional<Storage.Entry> found = storage().stat(locate(path));
    if (found.isPresent() && found.get().folder() && recursive) {
      storage().deleteTree(locate(path));
    } else if (found.isPresent()) {
      storage().store().delete(locate(path));
    }
    return found.isPresent();
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    List<Storage.Entry> entries = storage().entries(locate(path));
    if (entries.isEmpty()) {
      // An object store has no empty folders to tell from missing ones.
      if (locate(path).scheme() == Location.Scheme.S3 && !exists(path)) {
        return new FileStatus[0];
      }
      FileStatus self = getFileStatus(path);
      return self.isFile() ? new FileStatus[] {self} : new FileStatus[0];
    }
    return entries.stream()
        .filter(entry -> !isHidden(entry.location().name()))
        .map(this::status)
        .toArray(FileStatus[]::new);
  }

  private static boolean isHidden(String name) {
    return name.startsWith(".") && (name.endsWith(".crc") || name.endsWith(".tmp"));
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return status(
        storage()
            .stat(locate(path))
            .orElseThrow(() -> new FileNotFoundException("File " + path + " does not exist")));
  }

  private FileStatus status(Storage.Entry entry) {
    return new FileStatus(
        entry.bytes(),
        entry.folder(),
        1,
        BLOCK_SIZE,
        entry.modified().toEpochMilli(),
        new Path(uri.getScheme(), uri.getAuthority(), "/" + entry.location().key()));
  }

  @Override
  public boolean mkdirs(Path path, @Nullable FsPermission permission) throws IOException {
    storage().makeFolder(locate(path));
    return true;
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path(uri.getScheme(), uri.getAuthority(), "/");
  }

  @Override
  public void setWorkingDirectory(Path folder) {
    // Every path is absolute.
  }

  private static final class Input extends FSInputStream {
    private final SeekableFile file;

    Input(SeekableFile file) {
      this.file = file;
    }

    @Override
    public void seek(long position) throws IOException {
      file.seek(position);
    }

    @Override
    public long getPos() {
      return file.position();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public int read() throws IOException {
      return file.read();
    }

    @Override
    public int read(byte[] into, int offset, int count) throws IOException {
      return file.read(into, offset, count);
    }

    @Override
    public int available() {
      return file.available();
    }
  }
}
