package dev.tarn.locks;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/**
 * A lock in a remote store, which cannot tell that a holder has died: it runs out unless it is
 * renewed. This is the protocol of Hudi's {@code StorageBasedLockProvider}.
 */
public final class Lease implements Hold {
  private static final Duration RENEWAL = Duration.ofSeconds(10);

  /** Short, as others wait this long for a holder that was killed. */
  private static final Duration TERM = Duration.ofSeconds(40);

  /** Long, as a commit that is on its way cannot be called back. It is Hudi's own term. */
  private static final Duration COMMIT_TERM = Duration.ofMinutes(5);

  private final Tenure tenure;
  private final Pulse pulse;

  private Lease(Tenure tenure) {
    this.tenure = tenure;
    this.pulse = new Pulse(RENEWAL, () -> tenure.extend(TERM));
  }

  /** Takes the lease unless another's is running. */
  public static Optional<Hold> tryAcquire(Register register, Clock clock) throws IOException {
    Optional<Register.Reading> seen = register.read();
    if (seen.isPresent() && !Terms.parse(seen.get().text()).isOver(clock.millis())) {
      return Optional.empty();
    }
    Tenure tenure = new Tenure(register, clock);
    return tenure.set(seen, clock.millis() + TERM.toMillis())
        ? Optional.of(new Lease(tenure))
        : Optional.empty();
  }

  @Override
  public void confirm() throws IOException {
    tenure.extend(COMMIT_TERM);
  }

  @Override
  public void close() throws IOException {
    pulse.close();
    tenure.end(Duration.ZERO);
  }

  @Override
  public void abandon() throws IOException {
    pulse.close();
    tenure.end(TERM);
  }

  /** One owner's changes to the register. */
  private static final class Tenure {
    private final Register register;
    private final Clock clock;
    private final String owner = "tarn-" + UUID.randomUUID();

    Tenure(Register register, Clock clock) {
      this.register = register;
      this.clock = clock;
    }

    /** The register's text, if nobody else has taken the lease since. */
    private Optional<Register.Reading> mine() throws IOException {
      Optional<Register.Reading> seen = register.read();
      if (seen.isEmpty()) {
        return seen;
      }
      Terms terms = Terms.parse(seen.get().text());
      return terms.owner.equals(owner) && !terms.released ? seen : Optional.empty();
    }

    boolean set(Optional<Register.Reading> seen, long validUntil) throws IOException {
      String text = new Terms(owner, validUntil, false).json();
      try {
        register.offer(seen.map(Register.Reading::tag), text);
      } catch (IOException | RuntimeException e) {
        if (!reads(text)) {
          throw e;
        }
      }
      return reads(text);
    }

    private boolean reads(String text) throws IOException {
      return register.read().filter(now -> now.text().equals(text)).isPresent();
    }

    synchronized void extend(Duration term) throws IOException {
      long until = clock.millis() + term.toMillis();
      Optional<Register.Reading> seen = mine();
      if (seen.isEmpty()
          || (Terms.parse(seen.get().text()).validUntil < until && !set(seen, until))) {
        throw new IOException("the table's lock ran out, and another writer took it");
      }
    }

    synchronized void end(Duration after) throws IOException {
      Optional<Register.Reading> seen = mine();
      if (seen.isPresent()) {
        register.offer(
            seen.map(Register.Reading::tag),
            new Terms(owner, clock.millis() + after.toMillis(), after.isZero()).json());
      }
    }
  }
}
