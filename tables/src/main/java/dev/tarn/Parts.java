package dev.tarn;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Parallel;
import dev.tarn.engine.sql.Transfers;
import dev.tarn.format.TableFormat;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The staged parts of a table, which wait for a commit under {@code .tarn/staged}. A part's record
 * is made before its first file and removed after its commit. It needs no living process, so it
 * keeps vacuum off the files while a job is down.
 */
final class Parts {
  /** Parts that no job has committed for this long are taken for abandoned. */
  static final Duration LIFETIME = Duration.ofDays(30);

  private static final String RECORD = ".part";
  private static final String NAME = "\\p{XDigit}{32}";
  private static final Pattern FILE =
      Pattern.compile(TableFormat.FILE_PREFIX + "(" + NAME + ")-.*");

  /** File times are coarser than the clock. */
  private static final Duration CLOCK_SLACK = Duration.ofSeconds(2);

  private final Storage storage;
  private final Location folder;

  /** What vacuum has to know. */
  record Holds(Location folder, Instant givenUpBefore, Set<String> parts, Instant oldest) {
    boolean keep(Storage.Entry file) {
      String name = file.location().name();
      Matcher owner = FILE.matcher(name);
      // A draft does not say whose it is.
      return owner.matches()
          ? parts.contains(owner.group(1))
          : name.startsWith("." + TableFormat.FILE_PREFIX)
              && file.modified().plus(CLOCK_SLACK).isAfter(oldest);
    }

    boolean isGivenUp(Storage.Entry file) {
      return folder.contains(file.location())
          && file.modified().isBefore(givenUpBefore)
          && !keep(file);
    }
  }

  Parts(Storage storage, Location table) {
    this.storage = storage;
    this.folder = table.resolve(Writers.FOLDER + "/staged");
  }

  /** Starts a part, and returns its name. */
  String begin() {
    String part = UUID.randomUUID().toString().replace("-", "");
    record(part, new byte[0]);
    return part;
  }

  void record(String part, byte[] content) {
    try {
      storage.put(recordOf(part), content);
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "writing " + recordOf(part), e);
    }
  }

  /** Empty once the part has been released or given up. */
  Optional<byte[]> read(String part) {
    try {
      return Optional.of(storage.read(recordOf(part)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "reading " + recordOf(part), e);
    }
  }

  /** Names a file that is committed where it is. */
  static Location inPlace(Location partitionFolder, String part, int number) {
    return partitionFolder.resolve(name(part, number) + ".parquet");
  }

  /** Names a file that the commit reads, and that goes with its part. */
  Location aside(String part, int number) {
    return folder.resolve(name(part, number) + ".staged");
  }

  private static String name(String part, int number) {
    return TableFormat.FILE_PREFIX + part + "-" + String.format(Locale.ROOT, "%05d", number);
  }

  /** Removes parts, but not their files in place: those are committed, or orphans for vacuum. */
  void release(List<String> parts) {
    Set<String> names = Set.copyOf(parts);
    List<Location> aside = new ArrayList<>();
    for (Storage.Entry file : storage.entries(folder)) {
      Matcher owner = FILE.matcher(file.location().name());
      if (owner.matches() && names.contains(owner.group(1))) {
        aside.add(file.location());
      }
    }
    for (List<Location> files : List.of(parts.stream().map(this::recordOf).toList(), aside)) {
      map(
          files,
          file -> {
            storage.delete(file);
            return file;
          });
    }
  }

  /** Makes a request for each item; side by side where the store is remote. */
  <T, R> List<R> map(List<T> items, Function<T, R> request) {
    return Parallel.map(items, folder.isLocal() ? 1 : Transfers.THREADS, request);
  }

  Holds holds(Instant cutoff) {
    Instant givenUpBefore = Collections.min(List.of(cutoff, Instant.now().minus(LIFETIME)));
    List<Storage.Entry> records =
        storage.entries(folder).stream()
            .filter(file -> file.location().name().endsWith(RECORD))
            .filter(file -> !file.modified().isBefore(givenUpBefore))
            .toList();
    return new Holds(
        folder,
        givenUpBefore,
        records.stream()
            .map(file -> file.location().name().replace(RECORD, ""))
            .collect(Collectors.toSet()),
        records.stream()
            .map(Storage.Entry::modified)
            .min(Comparator.naturalOrder())
            .orElse(Instant.MAX));
  }

  private Location recordOf(String part) {
    if (!part.matches(NAME)) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, "'" + part + "' does not name a staged part.");
    }
    return folder.resolve(part + RECORD);
  }
}
