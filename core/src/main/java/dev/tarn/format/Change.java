package dev.tarn.format;

import dev.tarn.layout.Ordering;
import java.util.List;
import java.util.Optional;

/**
 * The files that one commit adds and removes.
 *
 * @param added written at places from {@link Transaction#newFile} or {@link
 *     Transaction#successorOf}, with exact null and NaN counts
 * @param removed live in the snapshot that is committed on, those with a successor included
 * @param ordering how the added files are ordered
 * @param position stored with the files, both or neither
 */
public record Change(
    List<DataFile> added,
    List<DataFile> removed,
    Ordering ordering,
    Optional<String> batchId,
    Optional<StreamPosition> position) {
  public Change {
    added = List.copyOf(added);
    removed = List.copyOf(removed);
  }

  public Change(
      List<DataFile> added, List<DataFile> removed, Ordering ordering, Optional<String> batchId) {
    this(added, removed, ordering, batchId, Optional.empty());
  }
}
