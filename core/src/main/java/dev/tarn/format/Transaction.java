package dev.tarn.format;

import dev.tarn.core.Location;
import java.util.List;
import java.util.Optional;

/**
 * One write to a table: name files, write them, commit. Used from one thread. Closing releases what
 * the transaction holds and never deletes a file.
 */
public interface Transaction extends AutoCloseable {
  /** How to fill the {@linkplain FileShape#metaColumns meta columns}, in their order. */
  default List<MetaColumn> metaColumns() {
    return List.of();
  }

  /** Present when the commit must also say which rows it changes. */
  default Optional<ChangeFeed> changeFeed() {
    return Optional.empty();
  }

  /**
   * Something that is gone once the transaction has been rolled back by another writer, where a
   * file that appeared after that could be taken for committed. It is there once a file has been
   * named.
   */
  default Optional<Location> witness() {
    return Optional.empty();
  }

  /** Names a new file. The caller makes its folder, and may leave the name unused. */
  Location newFile(Partition partition);

  /** Names the file that takes over the rows of a live one, in the same partition and bucket. */
  default Location successorOf(DataFile file) {
    return newFile(file.partition());
  }

  /**
   * Makes one attempt to commit, which lands only if {@code base} is still the table's newest
   * snapshot. The caller has checked the change against {@code base}, and after a lost race checks
   * it against a newer one and calls again. Upkeep that fails after landing is not an error.
   */
  CommitOutcome commit(Snapshot base, Change change);

  /**
   * Takes back a transaction that is known not to have landed. The caller deletes its data files.
   */
  default void abort() {}

  /** As {@link #abort}, when all its files have been written and it has lost to another commit. */
  default void giveWay() {
    abort();
  }

  @Override
  default void close() {}
}
