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
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Kernel's way to the log. It starts Hadoop only to read a Parquet checkpoint, and changes no file:
 * what Kernel writes is handed over as bytes, because Kernel would also publish a checkpoint that
 * broke off halfway.
 */
final class LogFileIo implements FileIO {
  private final Storage storage;
  private final OutputStream sink;

  /** Takes in the sink whatever Kernel writes. */
  LogFileIo(Storage storage, OutputStream sink) {
    this.storage = storage;
    this.sink = sink;
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
    Location first = new Location(path);
    Location folder = first.resolve("..");
    List<FileStatus> found = new ArrayList<>();
    for (String name : storage.list(folder)) {
      if (name.compareTo(first.name()) >= 0) {
        status(folder.resolve(name)).ifPresent(found::add);
      }
    }
    return Utils.toCloseableIterator(found.iterator());
  }

  /** Empty when there is no such file. */
  static Optional<FileStatus> status(Location file) throws IOException {
    try {
      BasicFileAttributes found = Files.readAttributes(file.toPath(), BasicFileAttributes.class);
      return Optional.of(
          FileStatus.of(file.path(), found.size(), found.lastModifiedTime().toMillis()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /** A file that went to the sink is not on disk, yet Kernel asks for its status. */
  @Override
  public FileStatus getFileStatus(String path) throws IOException {
    return status(new Location(path)).orElse(FileStatus.of(path, 0, 0));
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
        ? new HadoopFileIO(storage.hadoop()).newInputFile("file:" + path, size)
        : new LocalInput(path, size);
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

  private record LocalInput(String path, long length) implements InputFile {
    @Override
    public SeekableInputStream newStream() throws IOException {
      RandomAccessFile file = new RandomAccessFile(path, "r");
      return new SeekableInputStream() {
        @Override
        public int read() throws IOException {
          return file.read();
        }

        @Override
        public int read(byte[] bytes, int offset, int count) throws IOException {
          return file.read(bytes, offset, count);
        }

        @Override
        public void readFully(byte[] bytes, int offset, int count) throws IOException {
          file.readFully(bytes, offset, count);
        }

        @Override
        public long getPos() throws IOException {
          return file.getFilePointer();
        }

        @Override
        public void seek(long position) throws IOException {
          file.seek(position);
        }

        @Override
        public void close() throws IOException {
          file.close();
        }
      };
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
