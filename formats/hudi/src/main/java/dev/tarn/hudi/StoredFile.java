package dev.tarn.hudi;

import dev.tarn.core.Location;
import dev.tarn.storage.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A base or log file, whether or not any version of the table holds it. */
record StoredFile(String partition, FileName name, long bytes) {
  Location in(TableFolder table) {
    return table.root().resolve(partition + "/" + name.text());
  }

  /** The files in a table's partition folders, for a table that keeps no list of them. */
  static List<StoredFile> list(TableFolder table) {
    List<Storage.Entry> entries = table.storage().walk(table.root());
    Set<String> partitions = new HashSet<>();
    for (Storage.Entry entry : entries) {
      String partition = table.partitionOf(entry.location());
      if (entry.location().name().startsWith(TableFolder.PARTITION_MARK)
          && !partition.startsWith(TableFolder.META)) {
        partitions.add(partition);
      }
    }
    List<StoredFile> files = new ArrayList<>();
    for (Storage.Entry entry : entries) {
      String partition = table.partitionOf(entry.location());
      if (partitions.contains(partition)) {
        FileName.parse(entry.location().name())
            .ifPresent(name -> files.add(new StoredFile(partition, name, entry.bytes())));
      }
    }
    return files;
  }
}
