package dev.tarn.delta;

import dev.tarn.format.DataFile;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.util.VectorUtils;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file of a snapshot, with the action that added it. */
record LiveFile(FileKey key, Action add, long modified, DataFile file) {
  Map<String, @Nullable String> partitionValues() {
    return VectorUtils.toJavaMap(new AddFile(add.row()).getPartitionValues());
  }

  /** Repeats the deletion vector, without which the action would name another file. */
  Action removal(boolean dataChange) {
    return new Action(
        Action.Kind.REMOVE, new AddFile(add.row()).toRemoveFileRow(dataChange, Optional.empty()));
  }

  /** Adds the file again, as new rows. */
  Action comeback() {
    return add.with(Map.of("dataChange", true));
  }
}
