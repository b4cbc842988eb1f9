package dev.tarn.delta;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.delta.Action.Kind;
import dev.tarn.storage.Storage;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.internal.DeltaHistoryManager;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.internal.replay.ActionsIterator;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.internal.snapshot.SnapshotManager;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Reads a table's log. Kernel finds and parses the files; the actions are reconciled here, because
 * Kernel's snapshots neither open a table with an unknown feature nor keep every field of a file.
 */
final class DeltaLog {
  /** Work on the log's files. */
  interface Work<T> {
    T run() throws IOException;
  }

  /** Work that may read a file for an item. */
  interface Reading<T, R> {
    R of(T item) throws IOException;
  }

  /** Has Kernel write one file. */
  interface Writing {
    void to(Engine engine) throws IOException;
  }

  private static final int REQUESTS_AT_ONCE = 16;
  private static final int WORTH_ALL_CORES = 1_000;

  private final LogFolder folder;
  private final Engine engine;

  DeltaLog(LogFolder folder) {
    this.folder = folder;
    this.engine = engine(folder::listing, OutputStream.nullOutputStream());
  }

  private Engine engine(Supplier<List<Storage.Entry>> listing, OutputStream sink) {
    return new DefaultEngine(new LogFileIo(folder, listing, sink)) {
      /** The default one starts a second Jackson to write reports that nobody reads. */
      @Override
      public List<MetricsReporter> getMetricsReporters() {
        return List.of();
      }
    };
  }

  LogFolder folder() {
    return folder;
  }

  Storage storage() {
    return folder.storage();
  }

  Location table() {
    return folder.table();
  }

  /** Runs work and reports its failure as a log that cannot be read. */
  <T> T reading(Work<T> work) {
    try {
      return work.run();
    } catch (IOException | RuntimeException e) {
      throw TarnException.wrap(ErrorCode.TABLE_DAMAGED, "reading the Delta log of " + table(), e);
    }
  }

  /** The results in the items' order. A remote store gets several requests at once. */
  <T, R> List<R> readEach(List<T> items, Reading<T, R> work) {
    Function<T, R> each = item -> reading(() -> work.of(item));
    if (table().isLocal() || items.size() < 2) {
      return (items.size() < WORTH_ALL_CORES ? items.stream() : items.parallelStream())
          .map(each)
          .toList();
    }
    // A parallel stream runs in the pool that it is started in.
    ForkJoinPool pool = new ForkJoinPool(REQUESTS_AT_ONCE);
    try {
      return pool.submit(() -> items.parallelStream().map(each).toList()).join();
    } finally {
      pool.shutdownNow();
    }
  }

  /** The bytes of the file that Kernel writes. Nothing reaches the disk. */
  byte[] render(Writing writing) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    writing.to(engine(folder::listing, bytes));
    return bytes.toByteArray();
  }

  /** The files that make up a version, or the newest one. */
  LogSegment segment(Optional<Long> version) {
    return new SnapshotManager(new Path(LogFileIo.TABLE)).getLogSegmentForVersion(engine, version);
  }

  /** The oldest version that can still be read. */
  long earliestVersion() {
    return earliestVersion(folder.listing());
  }

  long earliestVersion(List<Storage.Entry> listing) {
    return DeltaHistoryManager.getEarliestRecreatableCommit(
        engine(() -> listing, OutputStream.nullOutputStream()),
        new Path(LogFileIo.LOG),
        Optional.empty());
  }

  /** The last word on everything that actions of these kinds describe, oldest first. */
  Collection<Action> replay(LogSegment segment, List<Kind> kinds) throws IOException {
    Map<Object, Action> state = new LinkedHashMap<>();
    Consumer<Action> apply =
        action -> {
          Object subject = subject(action);
          state.remove(subject);
          state.put(subject, action);
        };
    // Apart, since Kernel reads a checkpoint's sidecars after all other files that it was given.
    read(segment.getCheckpoints(), kinds, apply);
    read(segment.getDeltas(), kinds, apply);
    return state.values();
  }

  private Object subject(Action action) {
    return switch (action.kind()) {
      case ADD, REMOVE, CHANGE_DATA -> FileKey.of(table(), action).id();
      case TXN -> Map.entry(Kind.TXN, action.text("appId"));
      case DOMAIN -> Map.entry(Kind.DOMAIN, action.text("domain"));
      case METADATA, PROTOCOL -> action.kind();
    };
  }

  /** Passes on every action of these kinds, in the order of the files. */
  void read(List<FileStatus> files, List<Kind> kinds, Consumer<Action> consumer)
      throws IOException {
    lines(
        files,
        Action.lineType(kinds),
        line -> {
          for (int i = 0; i < kinds.size(); i++) {
            if (!line.isNullAt(i)) {
              consumer.accept(new Action(kinds.get(i), line.getStruct(i)));
            }
          }
        });
  }

  /** Passes on every line of the files, and of their sidecars if the type has added files. */
  void lines(List<FileStatus> files, StructType type, Consumer<Row> consumer) throws IOException {
    try (ActionsIterator batches = new ActionsIterator(engine, files, type, Optional.empty())) {
      while (batches.hasNext()) {
        try (CloseableIterator<Row> lines = batches.next().getColumnarBatch().getRows()) {
          lines.forEachRemaining(consumer);
        }
      }
    }
  }
}
