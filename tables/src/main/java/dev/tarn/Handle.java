package dev.tarn;

import static java.util.stream.Collectors.joining;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Faults;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.format.Limitation;
import dev.tarn.format.Limitation.Blocks;
import dev.tarn.format.Operation;
import dev.tarn.format.Snapshot;
import dev.tarn.format.TableFormat;
import dev.tarn.format.TableStore;
import dev.tarn.layout.LayoutRules;
import dev.tarn.schema.Schema;
import java.util.EnumSet;
import java.util.Set;

/** A table with the adapter of its format. */
record Handle(Location location, Format format, TableFormat adapter, TableStore store) {
  /** The snapshot, if Tarn can read its rows right. */
  Snapshot readable(Snapshot snapshot) {
    return allowed(snapshot, "read", EnumSet.of(Blocks.READING));
  }

  /** The newest snapshot, if Tarn can commit to it. */
  Snapshot writable() {
    return allowed(store.current(), "change", EnumSet.of(Blocks.READING, Blocks.WRITING));
  }

  /** The snapshot, if the operation is safe on it. */
  Snapshot allowing(Snapshot snapshot, Operation operation) {
    Set<Blocks> blocking =
        switch (operation) {
          case APPEND -> EnumSet.of(Blocks.READING, Blocks.WRITING, Blocks.CHANGING_ROWS);
          case OPTIMIZE -> EnumSet.of(Blocks.READING, Blocks.WRITING, Blocks.REMOVING_FILES);
          case OVERWRITE, UPSERT, DELETE -> EnumSet.allOf(Blocks.class);
        };
    return allowed(
        snapshot,
        operation == Operation.APPEND
            ? "append to"
            : operation == Operation.OPTIMIZE ? "optimize" : "change rows of",
        blocking);
  }

  private Snapshot allowed(Snapshot snapshot, String verb, Set<Blocks> blocking) {
    String features =
        snapshot.limitations().stream()
            .filter(limit -> blocking.contains(limit.blocks()))
            .map(Limitation::feature)
            .distinct()
            .collect(joining(" and "));
    if (!features.isEmpty()) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "Tarn cannot "
              + verb
              + " "
              + location
              + " safely: it uses "
              + features
              + ". Nothing was changed; use the engine that wrote it.");
    }
    return snapshot;
  }

  LayoutRules rules(Schema schema, Faults faults) {
    return new LayoutRules(format, schema, adapter::storableName, faults);
  }
}
