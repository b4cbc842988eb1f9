package dev.tarn.iceberg;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** Gives Iceberg its manifests without starting Hadoop, and remembers those that it wrote. */
@SuppressWarnings("serial") // Iceberg asks for Serializable only to ship tables to executors.
final class StorageIo implements FileIO {
  private final Storage storage;
  private final Function<String, Location> paths;
  private final UnaryOperator<byte[]> repair;
  private final Set<Location> written = ConcurrentHashMap.newKeySet();

  StorageIo(Storage storage, Function<String, Location> paths, UnaryOperator<byte[]> repair) {
    this.repair = repair;
    this.storage = storage;
    this.paths = paths;
  }

  @Override
  public InputFile newInputFile(String path) {
    return new InMemoryInputFile(path, repair.apply(read(storage, paths.apply(path))));
  }

  /** Metadata is read whole, in one request, whatever length its manifest list claims. */
  static byte[] read(Storage storage, Location file) {
    try {
      return storage.read(file);
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  static TarnException failure(Location file, IOException cause) {
    return cause instanceof NoSuchFileException
        ? new TarnException(
            ErrorCode.TABLE_DAMAGED,
            "the table's file "
                + file
                + " is missing. If a vacuum has just run, try again; else restore it from a backup.",
            cause)
        : TarnException.wrap(ErrorCode.STORAGE_FAILED, "reading " + file, cause);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return new OutputFile() {
      @Override
      public PositionOutputStream create() {
        return new Output(paths.apply(path));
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
    Location file = paths.apply(path);
    if (written.remove(file)) {
      storage.delete(file);
    }
  }

  /** Deletes what was written for a commit that did not land. */
  void discardWritten() {
    try {
      written.forEach(storage::delete);
    } catch (TarnException e) {
      // What is left is an orphan, which vacuum finds.
    }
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
