package dev.tarn.bench.catalog;

import dev.tarn.Tarn;
import dev.tarn.catalog.Catalog;
import dev.tarn.catalog.Content;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.TableRef;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/** Puts many tables into both databases at once, as making them one by one would take minutes. */
final class Seeds {
  private static final int BATCH = 10_000;

  private final Path folder;
  private final int tables;

  /** Writes a metadata file for each table. Both servers read the same ones. */
  Seeds(Path folder, int tables) throws IOException, InterruptedException {
    this.folder = Files.createDirectories(folder);
    this.tables = tables;
    String json =
        TableMetadataParser.toJson(
            TableMetadata.newTableMetadata(
                SchemaParser.fromJson(Workload.SCHEMA.replace('\'', '"')),
                PartitionSpec.unpartitioned(),
                folder.toString(),
                Map.of()));
    for (int i = 0; i < tables; i++) {
      Files.writeString(Path.of(file(i)), json);
    }
    // Or their writing back would slow the flushes of whichever server runs first.
    new ProcessBuilder("sync", "-f", folder.toString()).inheritIO().start().waitFor();
  }

  private String file(int table) {
    return folder + "/00000-" + table + ".metadata.json";
  }

  void intoTarn(String url) {
    try (Catalog catalog = Tarn.open().openCatalog(Optional.of(url))) {
      Name schema = catalog.ensure(Name.DEFAULT_CATALOG.child("many")).name();
      for (int from = 0; from < tables; from += BATCH) {
        Map<Name, Content> batch = new LinkedHashMap<>();
        for (int i = from; i < Math.min(tables, from + BATCH); i++) {
          batch.put(
              schema.child("t" + i),
              Content.of(
                  new TableRef(Format.ICEBERG, Location.of(folder), false, Optional.of(file(i)))));
        }
        catalog.commit(List.of(), batch);
      }
    }
  }

  void intoReference(String url) throws SQLException {
    try (Connection database = DriverManager.getConnection(url);
        PreparedStatement insert =
            database.prepareStatement(
                "INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location, iceberg_type) VALUES (?, 'many', ?, ?, 'TABLE')")) {
      database.setAutoCommit(false);
      for (int i = 0; i < tables; i++) {
        insert.setString(1, ReferenceServer.CATALOG);
        insert.setString(2, "t" + i);
        insert.setString(3, file(i));
        insert.addBatch();
      }
      insert.executeBatch();
      database.commit();
    }
  }
}
