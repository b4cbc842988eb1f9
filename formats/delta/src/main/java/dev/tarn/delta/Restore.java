package dev.tarn.delta;

import static java.util.stream.Collectors.toSet;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import dev.tarn.format.CommitOutcome;
import dev.tarn.layout.TableDefinition;
import dev.tarn.schema.DataType;
import dev.tarn.schema.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Makes the files of an earlier version a table's content again. */
final class Restore {
  private Restore() {}

  /** Empty when those files do not fit the table's present definition. */
  static Optional<CommitOutcome> attempt(DeltaSnapshot base, DeltaSnapshot target) {
    base.refuseIf(blocks -> true, "restore");
    if (!fits(target, base)) {
      return Optional.empty();
    }
    List<LiveFile> returning = missingFrom(base, target);
    List<LiveFile> leaving = missingFrom(target, base);
    DeltaLog log = base.log();
    for (LiveFile file : returning) {
      if (!file.key().files(log.table()).stream().allMatch(log.storage()::exists)) {
        throw new TarnException(
            ErrorCode.VERSION_NOT_FOUND,
            "version "
                + target.number()
                + " needs "
                + file.file().location()
                + ", which has been vacuumed. Restore a later version.");
      }
    }
    return Optional.of(
        Commit.attempt(
            base,
            base.state(),
            new Commit.Summary(
                "RESTORE",
                Map.of("version", Long.toString(target.number())),
                Map.of(
                    "numRestoredFiles", Integer.toString(returning.size()),
                    "numRemovedFiles", Integer.toString(leaving.size()))),
            Stream.concat(
                    leaving.stream().map(file -> file.removal(true)),
                    returning.stream().map(LiveFile::comeback))
                .toList()));
  }

  private static List<LiveFile> missingFrom(DeltaSnapshot lacking, DeltaSnapshot having) {
    Set<List<String>> present =
        lacking.liveFiles().stream().map(file -> file.key().id()).collect(toSet());
    return having.liveFiles().stream().filter(file -> !present.contains(file.key().id())).toList();
  }

  /** Another engine may have replaced the schema or the partitions, or dropped a feature. */
  private static boolean fits(DeltaSnapshot old, DeltaSnapshot now) {
    return partitionColumns(old).equals(partitionColumns(now))
        && mapsById(old) == mapsById(now)
        && now.state()
            .protocol()
            .getReaderFeatures()
            .containsAll(old.state().protocol().getReaderFeatures())
        && fits(old.definition().schema().fields(), now.definition().schema().fields());
  }

  private static boolean mapsById(DeltaSnapshot snapshot) {
    return Settings.mapping(snapshot.state().properties()) == Settings.Mapping.ID;
  }

  private static List<String> partitionColumns(DeltaSnapshot snapshot) {
    TableDefinition table = snapshot.definition();
    return table.layout().partitionKey().stream()
        .map(column -> table.schema().field(column).storedName())
        .toList();
  }

  private static boolean fits(List<Field> old, List<Field> now) {
    Map<String, Field> unmatched = new HashMap<>();
    now.forEach(field -> unmatched.put(field.storedName(), field));
    for (Field field : old) {
      Field match = unmatched.remove(field.storedName());
      if (match == null
          || (field.nullable() && !match.nullable())
          || !fits(field.type(), match.type())) {
        return false;
      }
    }
    return unmatched.values().stream().allMatch(Field::nullable);
  }

  private static boolean fits(DataType old, DataType now) {
    return old.children().isEmpty()
        ? old.equals(now)
        : old.getClass() == now.getClass() && fits(old.children(), now.children());
  }
}
