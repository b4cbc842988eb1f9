package dev.tarn.storage;

import dev.tarn.core.Location;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Passes every call on to another store. Extend it to watch, restrict or disturb the calls. */
public abstract class ForwardingStore implements Store {
  /** The store that serves a location. */
  protected abstract Store delegate(Location location);

  @Override
  public Location locate(String text) {
    return delegate(Location.parse(text)).locate(text);
  }

  @Override
  public List<Storage.Entry> list(Location folder) throws IOException {
    return delegate(folder).list(folder);
  }

  @Override
  public List<Storage.Entry> walk(Location folder) throws IOException {
    return delegate(folder).walk(folder);
  }

  @Override
  public Optional<Storage.Entry> stat(Location location) throws IOException {
    return delegate(location).stat(location);
  }

  @Override
  public InputStream read(Location file) throws IOException {
    return delegate(file).read(file);
  }

  @Override
  public byte[] read(Location file, long offset, int length) throws IOException {
    return delegate(file).read(file, offset, length);
  }

  @Override
  public void download(Location file, Path target) throws IOException {
    delegate(file).download(file, target);
  }

  @Override
  public boolean putIfAbsent(Location file, byte[] content) throws IOException {
    return delegate(file).putIfAbsent(file, content);
  }

  @Override
  public void putNew(Location file, byte[] content) throws IOException {
    delegate(file).putNew(file, content);
  }

  @Override
  public void put(Location file, byte[] content) throws IOException {
    delegate(file).put(file, content);
  }

  @Override
  public void upload(Path source, Location file) throws IOException {
    delegate(file).upload(source, file);
  }

  @Override
  public void delete(Location location) throws IOException {
    delegate(location).delete(location);
  }

  @Override
  public void makeFolder(Location folder) throws IOException {
    delegate(folder).makeFolder(folder);
  }

  @Override
  public Optional<Tagged> readTagged(Location file) throws IOException {
    return delegate(file).readTagged(file);
  }

  @Override
  public boolean replace(Location file, byte[] content, String tag) throws IOException {
    return delegate(file).replace(file, content, tag);
  }
}
