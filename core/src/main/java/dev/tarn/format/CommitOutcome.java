package dev.tarn.format;

import dev.tarn.core.Version;
import java.util.Optional;

/**
 * How one attempt to commit ended. An attempt that is known to have failed, for another reason than
 * a race, throws instead.
 */
public sealed interface CommitOutcome {
  /** The commit is in the table. The version is empty when the table still has none. */
  record Landed(Optional<Version> version) implements CommitOutcome {}

  /**
   * Another writer committed first, and nothing changed.
   *
   * @param filesReusable whether the transaction may be committed again on a newer snapshot
   */
  record LostRace(boolean filesReusable) implements CommitOutcome {}

  /** The commit may be in the table, so none of its files may be deleted. */
  record Unknown(Throwable cause) implements CommitOutcome {}
}
