package dev.tarn.server.iceberg;

import dev.tarn.core.Location;
import dev.tarn.server.http.Warehouses;
import io.javalin.http.BadRequestResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/** Applies a client's updates to metadata, and refuses those that name a place out of bounds. */
final class Updates {
  private static final Pattern PLAIN_NAME = Pattern.compile("\\w[\\w.-]*");

  private Updates() {}

  static boolean creates(UpdateTableRequest request) {
    return request.requirements().stream()
        .anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance);
  }

  /** Returns {@code base} itself when the updates change nothing. */
  static TableMetadata apply(
      TableMetadata base, UpdateTableRequest request, Warehouses warehouses) {
    TableMetadata next =
        Wire.checking(
            () -> {
              request.requirements().forEach(requirement -> requirement.validate(base));
              return build(TableMetadata.buildFrom(base), request);
            });
    MetadataFiles.extension(next);
    if (!next.location().equals(base.location())) {
      warehouses.admit(next.location());
    }
    Map<String, String> changed = new HashMap<>(next.properties());
    changed.entrySet().removeAll(base.properties().entrySet());
    warehouses.admitProperties(changed);
    for (MetadataUpdate change : next.changes()) {
      if (change instanceof MetadataUpdate.AddSnapshot added) {
        admitFile(next, added.snapshot().manifestListLocation(), warehouses);
      } else if (change instanceof MetadataUpdate.SetStatistics set) {
        admitFile(next, set.statisticsFile().path(), warehouses);
      } else if (change instanceof MetadataUpdate.SetPartitionStatistics set) {
        admitFile(next, set.partitionStatisticsFile().path(), warehouses);
      }
    }
    return next;
  }

  /** The metadata of a table that the updates make from nothing. */
  static TableMetadata first(UpdateTableRequest request) {
    if (!request.requirements().stream()
        .allMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance)) {
      throw new BadRequestResponse("assert-create cannot be joined with another requirement.");
    }
    return Wire.checking(
        () -> {
          TableMetadata.Builder empty =
              request.updates().stream()
                  .filter(MetadataUpdate.UpgradeFormatVersion.class::isInstance)
                  .map(
                      update ->
                          TableMetadata.buildFromEmpty(
                              ((MetadataUpdate.UpgradeFormatVersion) update).formatVersion()))
                  .findFirst()
                  .orElseGet(TableMetadata::buildFromEmpty);
          return build(empty, request);
        });
  }

  private static TableMetadata build(TableMetadata.Builder builder, UpdateTableRequest request) {
    request.updates().forEach(update -> update.applyTo(builder));
    return Objects.requireNonNull(builder.build());
  }

  /** Checks every place that a table new to the catalog names, and returns its folder. */
  static Location admit(TableMetadata metadata, Warehouses warehouses) {
    Location folder = warehouses.admit(String.valueOf(metadata.location()));
    warehouses.admitProperties(metadata.properties());
    metadata
        .snapshots()
        .forEach(snapshot -> admitFile(metadata, snapshot.manifestListLocation(), warehouses));
    metadata.statisticsFiles().forEach(file -> admitFile(metadata, file.path(), warehouses));
    metadata
        .partitionStatisticsFiles()
        .forEach(file -> admitFile(metadata, file.path(), warehouses));
    return folder;
  }

  /** The table's own folder is in bounds, also when it was given its name outside the server. */
  private static void admitFile(TableMetadata table, @Nullable String file, Warehouses warehouses) {
    if (file == null) {
      throw new BadRequestResponse(
          "a snapshot has no manifest-list. Write it with a newer Iceberg.");
    }
    String folder = table.location() + "/metadata/";
    if (!file.startsWith(folder)
        || !PLAIN_NAME.matcher(file).region(folder.length(), file.length()).matches()) {
      warehouses.admit(file);
    }
  }
}
