package dev.tarn.format;

import dev.tarn.core.Location;
import java.util.List;

/** Takes the rows that an upsert or delete changes, in a table that publishes its changes. */
public interface ChangeFeed {
  /** The text column that says what happened to a row, as the name of a {@link Kind}. */
  String KIND = "_change_type";

  /** Written in lower case. */
  enum Kind {
    INSERT,
    UPDATE_PREIMAGE,
    UPDATE_POSTIMAGE,
    DELETE
  }

  /** The changes as an empty table of their own: the table's columns, then {@link #KIND}. */
  Snapshot table();

  Location newFile(Partition partition);

  /** Makes the files part of the transaction's commit. */
  void add(List<DataFile> files);
}
