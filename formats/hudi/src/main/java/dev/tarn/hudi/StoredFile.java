package dev.tarn.hudi;

import dev.tarn.core.Location;
import dev.tarn.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A base or log file, whether or not any version of the table holds it. */
record StoredFile(String partition, FileName name, long bytes) {
  Location in(TableFolder table) {
    return table.root().resolve(partition + "/" + name.text());
  }

  /** The files in a table's partition folders, for a table that keeps no list of them. */
  static List<StoredFile> list(TableFolder table) {
    Map<String, List<StoredFile>> byFolder = new HashMap<>();
    Set<String> partitions = new HashSet<>();
    String parent = "";
    String folder = "";
    for (Storage.Entry entry : table.storage().walkUnsorted(table.root())) {
      String path = entry.location().path();
      int start = path.lastIndexOf('/') + 1;
      // The files of a folder mostly come together, and then share its name.
      if (start != parent.length() || !path.startsWith(parent)) {
        parent = path.substring(0, start);
        folder = table.partitionOf(entry.location());
      }
      String name = path.substring(start);
      if (name.startsWith(TableFolder.PARTITION_MARK)) {
        partitions.add(folder);
      } else if (!folder.startsWith(TableFolder.META)) {
        Optional<FileName> file = FileName.parse(name);
        if (file.isPresent()) {
          byFolder
              .computeIfAbsent(folder, key -> new ArrayList<>())
              .add(new StoredFile(folder, file.get(), entry.bytes()));
        }
      }
    }
    byFolder.keySet().retainAll(partitions);
    return byFolder.values().stream().flatMap(List::stream).toList();
  }
}
