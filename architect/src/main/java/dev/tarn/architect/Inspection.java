package dev.tarn.architect;

import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.storage.Storage;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Looks at the place of each target: a new table needs room, and an existing one must match. */
record Inspection(Tarn tarn, Consumer<Location> guard, boolean offline) {
  Stored inspect(Target target) {
    Optional<Location> folder = target.location.flatMap(Addresses::inTarn);
    // Outside the try: the guard's refusal is not a finding, and it comes before any look.
    folder.ifPresent(guard);
    if (target.lifecycle.isEmpty() || (target.location.isEmpty() && target.table.isEmpty())) {
      return Stored.asDesigned(target);
    } else if (offline) {
      skip(target);
    } else if (folder.isEmpty() && target.table.isEmpty()) {
      unverified(target, "Tarn does not reach this store.");
    } else {
      Optional<Entry> entry =
          attempt(target, () -> target.table.flatMap(name -> find(target, name)));
      entry.ifPresent(found -> guard.accept(found.table().location()));
      return attempt(
              target,
              () ->
                  entry
                      .map(tarn::table)
                      .or(() -> folder.flatMap(place -> open(target, place)))
                      .map(table -> found(target, table)))
          .orElseGet(() -> Stored.asDesigned(target));
    }
    return Stored.asDesigned(target);
  }

  private Optional<Entry> find(Target target, Name name) {
    Optional<Entry> entry = tarn.catalog().find(name);
    Name owner = name.upTo(Level.CATALOG);
    if (entry.isEmpty()
        && !owner.equals(Name.DEFAULT_CATALOG)
        && tarn.catalog().find(owner).isEmpty()) {
      target.at.report(
          Code.EXTERNAL_CATALOG_REVIEW,
          "table",
          "Tarn has no catalog " + owner + ", and outside ones have not been verified.",
          "Make it with 'tarn catalog create catalog', or give location.");
    } else if (entry.isEmpty()) {
      absent(target, name.brief());
    }
    return entry;
  }

  private Optional<Table> open(Target target, Location folder) {
    Storage storage = tarn.storage();
    if (tarn.exists(folder.toString())) {
      return Optional.of(tarn.table(folder.toString()));
    }
    absent(target, folder.toString());
    // Vacuum takes a table's folder for the table's own.
    if (target.is(Target.Lifecycle.NEW)
        && (storage.stat(folder).filter(entry -> !entry.folder()).isPresent()
            || storage.list(folder).stream().anyMatch(name -> !name.startsWith(".")))) {
      target.at.report(
          Code.LOCATION_CONFLICT,
          "location",
          folder + " is neither a table nor an empty folder.",
          "Give a new or empty folder.");
    }
    return Optional.empty();
  }

  private static void absent(Target target, String place) {
    if (target.is(Target.Lifecycle.EXISTING)) {
      target.at.report(
          Code.EXISTING_TABLE_MISSING,
          target.placeField(),
          "There is no table at " + place + ".",
          "Correct " + target.placeField() + ", or write lifecycle: new.");
    }
  }

  private Stored found(Target target, Table table) {
    if (target.is(Target.Lifecycle.EXISTING)) {

      return ExistingTable.compare(target, table, tarn.storage());
    }
    target.at.report(
        Code.NEW_TABLE_EXISTS,
        "lifecycle",
        "There is a table at "
            + table.location()
            + " already, in the "
            + table.format().title()
            + " format.",
        "Write lifecycle: existing to add to it, or choose another " + target.placeField() + ".");
    return Stored.asDesigned(target);
  }

  private static <T> Optional<T> attempt(Target target, Supplier<Optional<T>> look) {
    try {
      return look.get();
    } catch (TarnException | UncheckedIOException e) {
      unverified(
          target,
          String.valueOf(TarnException.wrap(ErrorCode.STORAGE_FAILED, "reading", e).getMessage()));
      return Optional.empty();
    }
  }

  private static void unverified(Target target, String why) {
    target.at.report(
        Code.TARGET_UNVERIFIED,
        target.placeField(),
        "The table's place could not be looked at: " + why + (why.endsWith(".") ? "" : "."),
        "Check from where it can be reached; for a new table, 'tarn check --offline' takes your word.");
  }

  private static void skip(Target target) {
    if (target.is(Target.Lifecycle.EXISTING)) {
      target.at.report(
          Code.EXISTING_EVIDENCE_REQUIRED,
          "lifecycle",
          "An existing table is compared with the design, and offline it is not opened.",
          "Check without --offline.");
    } else {
      target.at.report(
          Code.TARGET_NOT_OPENED,
          "lifecycle",
          "Offline, nothing has looked whether a table is there already.",
          "Make sure of it before the job starts.");
    }
  }
}
