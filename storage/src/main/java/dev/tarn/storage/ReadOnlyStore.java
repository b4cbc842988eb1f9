package dev.tarn.storage;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/** Makes do with listing and reading. */
record ReadOnlyStore(ReadableStore source) implements Store {
  @Override
  public List<Storage.Entry> list(Location folder) throws IOException {
    return source.list(folder);
  }

  @Override
  public InputStream read(Location file) throws IOException {
    return source.read(file);
  }

  @Override
  public boolean putIfAbsent(Location file, byte[] content) {
    throw refusal(file);
  }

  @Override
  public void put(Location file, byte[] content) {
    throw refusal(file);
  }

  @Override
  public void upload(Path source, Location file) {
    throw refusal(file);
  }

  @Override
  public void delete(Location location) {
    throw refusal(location);
  }

  static TarnException refusal(Location location) {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        "cannot write " + location + " through a store that only reads. Give one that writes too.");
  }
}
