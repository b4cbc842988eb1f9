package dev.tarn.storage;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.locks.Pulse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A lock in a remote store. A bidder writes a ticket and then lists all tickets, so of two bidders
 * at least one sees the other and withdraws. The holder rewrites its ticket while it lives. Ages
 * are judged by the store's own times, so the machines' clocks need not agree. The other kind of
 * lease, in the module {@code locks}, has to follow Hudi's protocol, which goes by the clocks.
 */
final class TicketLock implements Lock {
  /** A ticket that is this much older than the bidder's own belongs to a dead process. */
  static final Duration TERM = Duration.ofSeconds(60);

  private static final Duration RENEWAL = TERM.dividedBy(12);

  /** The rest of the term is left for the guarded step to reach the store. */
  private static final Duration TRUSTED = TERM.dividedBy(2);

  private static final byte[] NOTHING = new byte[0];

  private final Store store;
  private final Location file;
  private final Location ticket;
  private volatile long renewed = System.currentTimeMillis();
  private @Nullable Pulse pulse;
  private boolean closed;

  private TicketLock(Store store, Location file) {
    this.store = store;
    this.file = file;
    this.ticket = file.parent().resolve(".tickets/" + file.name() + "~" + UUID.randomUUID());
  }

  /**
   * @param checkStore whether to make sure, on the way, that the store honours put-if-absent
   */
  static Optional<Lock> tryAcquire(Store store, Location file, boolean checkStore)
      throws IOException {
    TicketLock lease = new TicketLock(store, file);
    boolean held = false;
    try {
      store.put(lease.ticket, NOTHING);
      if (checkStore && store.putIfAbsent(lease.ticket, new byte[1])) {
        throw StoreFault.noPutIfAbsent(file);
      }
      if (!lease.isAlone()) {
        return Optional.empty();
      }
      store.put(file, NOTHING);
      lease.keepAlive();
      held = true;
      return Optional.of(lease);
    } finally {
      if (!held) {
        lease.close();
      }
    }
  }

  private boolean isAlone() throws IOException {
    List<Storage.Entry> tickets =
        store.list(ticket.parent()).stream()
            .filter(entry -> entry.location().name().matches(Pattern.quote(file.name()) + "~.{36}"))
            .toList();
    Storage.Entry own =
        tickets.stream()
            .filter(entry -> entry.location().equals(ticket))
            .findFirst()
            .orElseThrow(() -> new IOException("the store does not list what was just written"));
    for (Storage.Entry other : tickets) {
      if (other.modified().isBefore(own.modified().minus(TERM))) {
        store.delete(other.location());
      } else if (!other.equals(own)) {
        return false;
      }
    }
    return true;
  }

  private synchronized void keepAlive() {
    pulse = new Pulse(RENEWAL, this::renew);
  }

  private void renew() throws IOException {
    long began = System.currentTimeMillis();
    if (isTrusted()) {
      store.put(ticket, NOTHING);
      // A renewal that took too long may have come after the lock went to someone else.
      renewed = isTrusted() ? began : renewed;
    }
  }

  // The wall clock, unlike the monotonic one, goes on while a machine sleeps.
  private boolean isTrusted() {
    return System.currentTimeMillis() - renewed < TRUSTED.toMillis();
  }

  @Override
  public void requireHeld() {
    if (!isTrusted()) {
      throw new TarnException(
          ErrorCode.CONFLICT,
          "lost touch with the store for so long that other writers may have taken over "
              + file
              + ". Nothing was committed; try again.");
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      if (pulse != null) {
        pulse.close();
      }
      try {
        store.delete(ticket);
      } catch (IOException | RuntimeException e) {
        // It runs out by itself.
      }
    }
  }
}
