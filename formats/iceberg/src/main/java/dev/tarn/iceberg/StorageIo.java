package dev.tarn.iceberg;

import dev.tarn.core.Location;
import dev.tarn.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** Gives Iceberg its manifests without starting Hadoop, and remembers those that it wrote. */
@SuppressWarnings("serial") // Iceberg asks for Serializable only to ship tables to executors.
final class StorageIo implements FileIO {
  private final Storage storage;
  private final TablePaths paths;
  private final Set<Location> written = ConcurrentHashMap.newKeySet();

  StorageIo(Storage storage, TablePaths paths) {
    this.storage = storage;
    this.paths = paths;
  }

  @Override
  public InputFile newInputFile(String path) {
    return input(paths.resolve(path));
  }

  static InputFile input(Location file) {
    return org.apache.iceberg.Files.localInput(file.toPath().toFile());
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return new OutputFile() {
      @Override
      public PositionOutputStream create() {
        return new Output(paths.resolve(path));
      }

      @Override
      public PositionOutputStream createOrOverwrite() {
        return create();
      }

      @Override
      public String location() {
        return path;
      }

      @Override
      public InputFile toInputFile() {
        return newInputFile(path);
      }
    };
  }

  @Override
  public void deleteFile(String path) {
    Location file = paths.resolve(path);
    if (written.remove(file)) {
      storage.delete(file);
    }
  }

  /** Deletes what was written for a commit that did not land. */
  void discardWritten() {
    written.forEach(storage::delete);
    written.clear();
  }

  /** Holds one manifest in memory. Iceberg rolls to a new one at 8 MB. */
  private final class Output extends PositionOutputStream {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final Location file;

    Output(Location file) {
      this.file = file;
    }

    @Override
    public long getPos() {
      return bytes.size();
    }

    @Override
    public void write(int value) {
      bytes.write(value);
    }

    @Override
    public void write(byte[] values, int offset, int length) {
      bytes.write(values, offset, length);
    }

    @Override
    public void close() throws IOException {
      if (!written.contains(file)) {
        storage.put(file, bytes.toByteArray());
        written.add(file);
      }
    }
  }
}
