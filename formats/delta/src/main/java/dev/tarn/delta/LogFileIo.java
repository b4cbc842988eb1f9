package dev.tarn.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.Location;
import dev.tarn.storage.Storage;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.defaults.engine.hadoopio.HadoopFileIO;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Kernel's way to the log. Kernel sees every table under one plain path, so that it never parses an
 * address. It starts Hadoop only to read a Parquet checkpoint, and changes no file: what Kernel
 * writes is handed over as bytes, because Kernel would also publish a checkpoint that broke off
 * halfway.
 */
final class LogFileIo implements FileIO {
  static final String TABLE = "/table";
  static final String LOG = TABLE + "/" + LogFolder.NAME;

  private final LogFolder folder;
  private final Supplier<List<Storage.Entry>> listing;
  private final OutputStream sink;

  /** Takes in the sink whatever Kernel writes. */
  LogFileIo(LogFolder folder, Supplier<List<Storage.Entry>> listing, OutputStream sink) {
    this.folder = folder;
    this.listing = listing;
    this.sink = sink;
  }

  /** A file directly in the log, as Kernel sees it. */
  static FileStatus status(Storage.Entry file) {
    return FileStatus.of(
        LOG + "/" + file.location().name(), file.bytes(), file.modified().toEpochMilli());
  }

  private static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** A checkpoint may give a sidecar's whole address, yet the file is always in its own log. */
  private Location locate(String path) {
    return (path.contains("/" + LogFolder.SIDECARS + "/") ? folder.sidecars() : folder.location())
        .resolve(name(path));
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) {
    String first = name(path);
    return Utils.toCloseableIterator(
        listing.get().stream()
            .filter(file -> !file.folder() && file.location().name().compareTo(first) >= 0)
            .map(LogFileIo::status)
            .iterator());
  }

  /** A file that went to the sink is not stored, yet Kernel asks for its status. */
  @Override
  public FileStatus getFileStatus(String path) {
    return folder
        .storage()
        .stat(locate(path))
        .map(LogFileIo::status)
        .orElse(FileStatus.of(path, 0, 0));
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  /** Publishing a file makes its folder. */
  @Override
  public boolean mkdirs(String path) {
    return true;
  }

  @Override
  public InputFile newInputFile(String path, long size) {
    // Kernel's Parquet reader parses Hadoop's default settings for any other kind of input file.
    return path.endsWith(".parquet")
        ? new HadoopFileIO(folder.storage().hadoop()).newInputFile(locate(path).address(), size)
        : new TextInput(folder.storage(), locate(path), size);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return new SinkOutput(path, sink);
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public boolean delete(String path) {
    throw new UnsupportedOperationException("only vacuum deletes from the log");
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw new UnsupportedOperationException("only catalog-managed tables copy commits");
  }

  /** JSON, which is read once from its start. */
  private record TextInput(Storage storage, Location file, long length) implements InputFile {
    @Override
    public String path() {
      return file.path();
    }

    @Override
    public SeekableInputStream newStream() throws IOException {
      DataInputStream in = new DataInputStream(stream());
      return new SeekableInputStream() {
        @Override
        public int read() throws IOException {
          return in.read();
        }

        @Override
        public int read(byte[] bytes, int offset, int count) throws IOException {
          return in.read(bytes, offset, count);
        }

        @Override
        public void readFully(byte[] bytes, int offset, int count) throws IOException {
          in.readFully(bytes, offset, count);
        }

        @Override
        public long getPos() {
          throw new UnsupportedOperationException("only Parquet files are read by position");
        }

        @Override
        public void seek(long position) {
          throw new UnsupportedOperationException("only Parquet files are read by position");
        }

        @Override
        public void close() throws IOException {
          in.close();
        }
      };
    }

    /** Kernel takes any other exception for a fault, and waits before it tries again. */
    private InputStream stream() throws IOException {
      try {
        return storage.stream(file);
      } catch (NoSuchFileException e) {
        throw new FileNotFoundException(file + " is missing");
      }
    }
  }

  private record SinkOutput(String path, OutputStream sink) implements OutputFile {
    @Override
    public PositionOutputStream create(boolean putIfAbsent) {
      return new PositionOutputStream() {
        private long position;

        @Override
        public void write(int value) throws IOException {
          sink.write(value);
          position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int count) throws IOException {
          sink.write(bytes, offset, count);
          position += count;
        }

        @Override
        public long getPos() {
          return position;
        }
      };
    }

    @Override
    public void writeAtomically(CloseableIterator<String> lines, boolean overwrite)
        throws IOException {
      try (lines) {
        while (lines.hasNext()) {
          sink.write(lines.next().getBytes(UTF_8));
          sink.write('\n');
        }
      }
    }
  }
}
