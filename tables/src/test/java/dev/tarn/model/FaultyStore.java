package dev.tarn.model;

import dev.tarn.core.Location;
import dev.tarn.locks.Pulse;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;

/** One process's way to a store, which goes wrong at a chosen call. */
final class FaultyStore implements Store {
  enum Kind {
    /** The call fails and has no effect. */
    ERROR,
    /** The call takes effect and then fails. */
    LOST_REPLY,
    /** The call takes effect and fails, and so does the next, which asks what became of it. */
    OUTAGE,
    /** Neither this call nor any later one reaches the store. */
    CRASH
  }

  /** What goes wrong at which call, counting from 0 either all calls or only those that write. */
  record Fault(Kind kind, int at, boolean countsReads) {
    static final Fault NONE = new Fault(Kind.ERROR, -1, false);
  }

  private interface Call<T> {
    T run() throws IOException;
  }

  private final Store real;
  private final Fault fault;
  private final IntConsumer beforeCall;
  private int calls;
  private int announced;
  private int writes;
  private int failuresLeft;
  private String struck = "";

  FaultyStore(Store real, Fault fault, IntConsumer beforeCall) {
    this.real = real;
    this.fault = fault;
    this.beforeCall = beforeCall;
  }

  synchronized int calls() {
    return calls;
  }

  synchronized int writes() {
    return writes;
  }

  /** The call that the fault hit; empty if the process ended before it. */
  synchronized String struck() {
    return struck;
  }

  synchronized boolean crashed() {
    return fault.kind() == Kind.CRASH && !struck.isEmpty();
  }

  private synchronized <T> T call(String verb, Location file, Call<T> call) throws IOException {
    if (crashed()) {
      throw new IOException("injected crash");
    } else if (MemoryStore.isLease(file)) {
      // A lease that could not be given back would make its own holder wait for it to run out.
      return call.run();
    }
    // A rival that ran on one of Iceberg's shared workers would wait for that worker forever.
    while (announced <= calls && !Thread.currentThread().getName().startsWith("iceberg-worker")) {
      beforeCall.accept(announced++);
    }
    boolean reads = verb.equals("read");
    boolean due = fault.countsReads() ? calls == fault.at() : !reads && writes == fault.at();
    calls++;
    writes += reads ? 0 : 1;
    if (due) {
      struck = verb + " " + file;
      failuresLeft = fault.kind() == Kind.OUTAGE ? 2 : 1;
      if (!reads && (fault.kind() == Kind.LOST_REPLY || fault.kind() == Kind.OUTAGE)) {
        call.run();
      }
    }
    if (failuresLeft > 0) {
      failuresLeft--;
      throw new IOException("injected " + fault.kind());
    }
    return call.run();
  }

  private void change(String verb, Location file, Pulse.Beat change) throws IOException {
    call(
        verb,
        file,
        () -> {
          change.run();
          return true;
        });
  }

  @Override
  public List<Storage.Entry> list(Location folder) throws IOException {
    return call("read", folder, () -> real.list(folder));
  }

  @Override
  public List<Storage.Entry> walk(Location folder) throws IOException {
    return call("read", folder, () -> real.walk(folder));
  }

  @Override
  public Optional<Storage.Entry> stat(Location location) throws IOException {
    return call("read", location, () -> real.stat(location));
  }

  @Override
  public InputStream read(Location file) throws IOException {
    return call("read", file, () -> real.read(file));
  }

  @Override
  public Optional<Store.Tagged> readTagged(Location file) throws IOException {
    return call("read", file, () -> real.readTagged(file));
  }

  @Override
  public boolean putIfAbsent(Location file, byte[] content) throws IOException {
    return call("putIfAbsent", file, () -> real.putIfAbsent(file, content));
  }

  @Override
  public boolean replace(Location file, byte[] content, String tag) throws IOException {
    return call("replace", file, () -> real.replace(file, content, tag));
  }

  @Override
  public void put(Location file, byte[] content) throws IOException {
    change("put", file, () -> real.put(file, content));
  }

  @Override
  public void upload(Path source, Location file) throws IOException {
    change("upload", file, () -> real.upload(source, file));
  }

  @Override
  public void delete(Location location) throws IOException {
    change("delete", location, () -> real.delete(location));
  }

  @Override
  public void makeFolder(Location folder) throws IOException {
    change("makeFolder", folder, () -> real.makeFolder(folder));
  }
}
