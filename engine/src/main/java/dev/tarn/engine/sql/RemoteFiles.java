package dev.tarn.engine.sql;

import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Local copies of a table's remote files, for DuckDB, which reaches no network. A file gets its
 * path at once and is fetched ahead while there is room. A statement waits for the copies that it
 * names, and those that no statement is using give way, the longest unused first.
 */
final class RemoteFiles implements AutoCloseable {
  private final Storage storage;
  private final Path folder;
  private final Pattern mention;
  private final long limit;
  private final Transfers transfers = new Transfers();
  private final List<Copy> numbered = new ArrayList<>();
  private final Map<Location, Copy> known = new HashMap<>();
  private final Map<Copy, CompletableFuture<?>> present = new LinkedHashMap<>(16, 0.75f, true);
  private final List<Use> uses = new ArrayList<>();
  private long taken;

  private record Copy(Location origin, Path path, long bytes) {}

  /** Keeps the copies that a statement reads. */
  final class Use implements AutoCloseable {
    private final Set<Copy> copies;
    private final Thread thread = Thread.currentThread();
    private final boolean lasting;

    private Use(Set<Copy> copies, boolean lasting) {
      this.copies = copies;
      this.lasting = lasting;
    }

    @Override
    public void close() {
      synchronized (RemoteFiles.this) {
        if (!lasting) {
          uses.remove(this);
          RemoteFiles.this.notifyAll();
        }
      }
    }
  }

  RemoteFiles(Storage storage, Path scratch, ByteSize limit) {
    this.storage = storage;
    this.folder = scratch;
    this.limit = limit.bytes();
    // The folder's name is random, so no text from a table or a user can pass for a copy.
    this.mention = Pattern.compile(Pattern.quote(scratch.getFileName() + "/remote-") + "(\\d+)");
  }

  synchronized Path pathOf(Location file, long bytes) {
    Copy copy = known.get(file);
    if (copy == null) {
      copy = new Copy(file, folder.resolve("remote-" + numbered.size()), bytes);
      numbered.add(copy);
      known.put(file, copy);
    }
    if (!present.containsKey(copy) && taken + bytes <= limit) {
      fetch(copy);
    }
    return copy.path();
  }

  /**
   * Waits until the copies that a text names are on the disk.
   *
   * @param lasting whether they stay until the end, as those of a view must
   */
  Use use(String text, boolean lasting) {
    List<CompletableFuture<?>> arrivals = new ArrayList<>();
    Use use = reserve(text, lasting, arrivals);
    try {
      arrivals.forEach(Transfers::await);
      return use;
    } catch (RuntimeException e) {
      use.close();
      throw e;
    }
  }

  private synchronized Use reserve(
      String text, boolean lasting, List<CompletableFuture<?>> arrivals) {
    Set<Copy> copies = new LinkedHashSet<>();
    if (!numbered.isEmpty()) {
      mention.matcher(text).results().map(this::copyOf).forEach(copies::add);
    }
    Use use = new Use(copies, lasting);
    if (copies.isEmpty()) {
      return use;
    }
    Set<Copy> kept = kept(use);
    while (bytes(kept) > limit) {
      // Waiting helps only if another thread's statement will end.
      if (bytes(copies) > limit
          || uses.stream().allMatch(other -> other.lasting)
          || uses.stream().anyMatch(other -> !other.lasting && other.thread.equals(use.thread))) {
        throw tooLarge(bytes(kept), limit);
      }
      try {
        wait();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "waiting for scratch space", e);
      }
      kept = kept(use);
    }
    makeRoom(copies.stream().filter(copy -> !present.containsKey(copy)).toList(), kept);
    for (Copy copy : copies) {
      if (!present.containsKey(copy)) {
        fetch(copy);
      }
      arrivals.add(present.get(copy));
    }
    uses.add(use);
    return use;
  }

  private Set<Copy> kept(Use next) {
    Set<Copy> kept = new HashSet<>(next.copies);
    uses.forEach(use -> kept.addAll(use.copies));
    return kept;
  }

  private void makeRoom(List<Copy> missing, Set<Copy> kept) {
    long wanted = bytes(missing);
    var oldest = present.entrySet().iterator();
    while (taken + wanted > limit && oldest.hasNext()) {
      Map.Entry<Copy, CompletableFuture<?>> entry = oldest.next();
      Copy copy = entry.getKey();
      if (!kept.contains(copy)) {
        entry.getValue().handle((done, failure) -> true).join();
        Scratch.deleteTree(copy.path());
        taken -= copy.bytes();
        oldest.remove();
      }
    }
  }

  private void fetch(Copy copy) {
    CompletableFuture<?> arrival =
        transfers.start("reading " + copy.origin(), () -> download(copy));
    present.put(copy, arrival);
    taken += copy.bytes();
  }

  private void download(Copy copy) throws IOException {
    try {
      storage.download(copy.origin(), copy.path());
    } catch (NoSuchFileException e) {
      throw new TarnException(
          ErrorCode.STORAGE_FAILED,
          copy.origin()
              + " is missing. If a vacuum removed it, read a newer version; otherwise restore the file.",
          e);
    }
  }

  /** A message with the files' own addresses in place of their copies'. */
  synchronized String explain(String message) {
    return Pattern.compile(Pattern.quote(folder + "/remote-") + "(\\d+)")
        .matcher(message)
        .replaceAll(match -> Matcher.quoteReplacement(copyOf(match).origin().path()));
  }

  /** The remote file that a path is the copy of, if it is one. */
  synchronized Optional<Scan.File> originOf(Location local) {
    return mention
        .matcher(local.path())
        .results()
        .map(this::copyOf)
        .map(copy -> new Scan.File(copy.origin(), 0, copy.bytes()))
        .findFirst();
  }

  private Copy copyOf(MatchResult match) {
    return numbered.get(Integer.parseInt(match.group(1)));
  }

  private static long bytes(Collection<Copy> copies) {
    return copies.stream().mapToLong(Copy::bytes).sum();
  }

  static TarnException tooLarge(long bytes, long limit) {
    return new TarnException(
        ErrorCode.LIMIT_EXCEEDED,
        "this needs "
            + new ByteSize(bytes)
            + " of remote files at once, and the scratch space for them is "
            + new ByteSize(limit)
            + ". Narrow it to fewer files, raise --scratch-limit, or move TARN_HOME to a larger disk.");
  }

  @Override
  public void close() {
    transfers.close();
  }
}
