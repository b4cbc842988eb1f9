package dev.tarn;

import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Finds the tables of a folder or a catalog. A part that cannot be listed does not hide the rest.
 */
final class Estate {
  /** Also ends a walk in circles through links. */
  private static final int MAX_DEPTH = 8;

  /** A table, or a place that could not be listed, which then fails to open. */
  record Member(String name, Supplier<Table> open) {}

  private final Tarn tarn;
  private final List<Member> members = new ArrayList<>();

  private Estate(Tarn tarn) {
    this.tarn = tarn;
  }

  static List<Member> of(Tarn tarn, MaintainOptions options) {
    Estate estate = new Estate(tarn);
    if (options.folder.isPresent() && options.within.isPresent()) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, "a folder has no schemas. Give a folder or --schema, not both.");
    } else if (options.folder.isPresent()) {
      Location root = new Places(tarn).folder(options.folder.get()).location();
      if (tarn.storage().stat(root).filter(Storage.Entry::folder).isEmpty()
          && (root.isLocal() || tarn.storage().list(root).isEmpty())) {
        throw new TarnException(
            ErrorCode.INVALID_USAGE,
            "there is no folder "
                + root
                + ". Check the path; for a schema of the catalog, give --schema.");
      }
      estate.walk(root, 0);
    } else {
      estate.list(options.within.map(name -> Name.parse(name, Level.SCHEMA)).orElse(Name.ROOT));
    }
    return estate.members;
  }

  private void walk(Location folder, int depth) {
    if (Formats.detect(tarn.storage(), folder).isPresent()) {
      members.add(new Member(folder.toString(), () -> tarn.table(folder.toString())));
    } else if (depth < MAX_DEPTH) {
      for (Storage.Entry entry : tarn.storage().entries(folder)) {
        if (entry.folder() && !entry.location().name().matches("(?s)[._].*")) {
          attempt(entry.location().toString(), () -> walk(entry.location(), depth + 1));
        }
      }
    }
  }

  private void list(Name parent) {
    for (Entry entry : tarn.catalog().list(parent, Page.ALL)) {
      if (entry.name().level() == Level.TABLE) {
        // Loaded anew, as its turn may come much later.
        members.add(
            new Member(entry.name().brief(), () -> tarn.table(tarn.catalog().load(entry.name()))));
      } else if (entry.inUse()) {
        attempt(entry.name().brief(), () -> list(entry.name()));
      }
    }
  }

  private void attempt(String name, Runnable listing) {
    try {
      listing.run();
    } catch (RuntimeException e) {
      members.add(
          new Member(
              name,
              () -> {
                throw e;
              }));
    }
  }
}
