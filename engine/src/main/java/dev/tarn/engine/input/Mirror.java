package dev.tarn.engine.input;

import static java.util.Objects.requireNonNull;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import dev.tarn.engine.sql.Transfers;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A remote input as a tree of empty files in the scratch folder, so that the rules for local
 * folders and patterns choose among them. Only the chosen ones are fetched.
 */
final class Mirror {
  private final Database database;
  private final Location root;
  private final Path folder;
  private final Path top;
  private final Map<Path, Storage.Entry> files = new HashMap<>();

  Mirror(Database database, Location input) throws IOException {
    this.database = database;
    this.root = rootOf(input);
    this.folder = Files.createDirectories(database.newScratchPath(".mirror"));
    this.top = pathOf(input);
    Storage storage = database.storage();
    Optional<Storage.Entry> found = storage.stat(input);
    Location base = input;
    while (found.isEmpty() && InputFiles.WILDCARD.matcher(base.key()).find()) {
      base = base.parent();
    }
    for (Storage.Entry file :
        found.isPresent() && !found.get().folder() ? List.of(found.get()) : storage.walk(base)) {
      Path path = pathOf(file.location());
      Files.createDirectories(requireNonNull(path.getParent()));
      Files.createFile(path);
      files.put(path, file);
    }
    if (!base.equals(input)) {
      refuseTablesAbove(base);
    }
  }

  /** A pattern must not pick files out of a table, whose metadata lies above the listing. */
  private void refuseTablesAbove(Location base) {
    for (Location outer = base; !outer.equals(root); ) {
      outer = outer.parent();
      try {
        if (TableFolders.isTable(database.storage(), outer)) {
          throw TableFolders.refusal(outer.path());
        }
      } catch (TarnException e) {
        if (e.code() == ErrorCode.ACCESS_DENIED) {
          return;
        }
        throw e;
      }
    }
  }

  private static Location rootOf(Location location) {
    return location.key().isEmpty() ? location : rootOf(location.parent());
  }

  private Path pathOf(Location location) {
    return folder.resolve(location.key());
  }

  /** The folder that stands for the bucket or the host. */
  Path folder() {
    return folder;
  }

  /** The address that a path stands for. */
  String nameOf(Path path) {
    return root.resolve(folder.relativize(path).toString()).path();
  }

  long bytesOf(Path path) {
    return requireNonNull(files.get(path)).bytes();
  }

  void fetch(Collection<Path> chosen) {
    database.reserveForInput(chosen.stream().mapToLong(this::bytesOf).sum());
    database.listener().progress("reading " + nameOf(top), 0);
    try (Transfers transfers = new Transfers()) {
      for (Path path : Set.copyOf(chosen)) {
        Storage.Entry file = requireNonNull(files.get(path));
        transfers.add("reading " + file.location(), () -> download(file, path));
      }
      transfers.finish();
    }
  }

  /** Text that was cut short would load as fewer rows, with nothing else to show for it. */
  private void download(Storage.Entry file, Path path) throws IOException {
    database.storage().download(file.location(), path);
    if (Files.size(path) != file.bytes()) {
      throw new IOException("its length has changed since it was listed. Try again.");
    }
  }
}
