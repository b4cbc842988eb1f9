package dev.tarn.spark;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** A format's own Spark connector, set up as its documentation says. */
enum Connector {
  ICEBERG,
  DELTA,
  HUDI;

  private static final String LOOPBACK = "127.0.0.1";

  /** A local session on all cores. {@code -Dspark.*} options win over the settings here. */
  SparkSession start(Path warehouse) {
    int cores = Runtime.getRuntime().availableProcessors();
    Map<String, String> settings = new HashMap<>(settings(warehouse, cores));
    settings.put("spark.master", "local[" + cores + "]");
    settings.put("spark.ui.enabled", "false");
    settings.put("spark.driver.host", LOOPBACK);
    settings.put("spark.driver.bindAddress", LOOPBACK);
    settings.put("spark.serializer", "org.apache.spark.serializer.KryoSerializer");
    settings.put("spark.sql.session.timeZone", "UTC");
    settings.put("spark.sql.warehouse.dir", warehouse.toString());
    // The default of 200 suits a cluster, and Tarn writes zstd.
    settings.put("spark.sql.shuffle.partitions", String.valueOf(cores * 4));
    settings.put("spark.sql.parquet.compression.codec", "zstd");
    settings.forEach(System.getProperties()::putIfAbsent);
    Utils.setCustomHostname("localhost");
    return SparkSession.builder().getOrCreate();
  }

  private Map<String, String> settings(Path warehouse, int cores) {
    return switch (this) {
      case ICEBERG ->
          Map.of(
              "spark.sql.extensions",
              "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
              "spark.sql.catalog.ice",
              "org.apache.iceberg.spark.SparkCatalog",
              "spark.sql.catalog.ice.type",
              "hadoop",
              "spark.sql.catalog.ice.warehouse",
              warehouse.toString());
      case DELTA ->
          Map.of(
              "spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension",
              "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog",
              "spark.databricks.delta.snapshotPartitions", String.valueOf(cores));
      case HUDI ->
          Map.of(
              "spark.sql.extensions", "org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
              "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog",
              "spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar",
              // The server would listen on every interface.
              "spark.hoodie.embed.timeline.server", "false");
    };
  }
}
