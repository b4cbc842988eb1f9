package dev.tarn.interop;

import dev.tarn.core.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Spark process that lives as long as one format's tests. */
final class Spark extends Peer {
  /** Tables are tiny, so compiling code and spreading tasks cost more than they save. */
  private static final List<String> OPTIONS =
      List.of(
          "-Xmx1536m",
          "-Xms512m",
          "-XX:TieredStopAtLevel=1",
          "-XX:ReservedCodeCacheSize=256m",
          "-XX:ActiveProcessorCount=1",
          "-Dspark.sql.shuffle.partitions=1",
          "-Dspark.sql.codegen.wholeStage=false",
          "-Dspark.delta.logStore.file.impl=dev.tarn.locks.DeltaLogStore",
          "-Dspark.sql.catalog.ice.lock-impl=dev.tarn.locks.IcebergLockManager",
          "-Dspark.sql.catalog.ice.cache-enabled=false");

  Spark(Format format, Path warehouse) throws IOException {
    this(format, warehouse, format.id());
  }

  Spark(Format format, Path warehouse, String logName) throws IOException {
    super(arguments(format, warehouse), warehouse, "spark-" + logName);
  }

  private static List<String> arguments(Format format, Path warehouse) {
    List<String> command = new ArrayList<>();
    command.addAll(OPTIONS);
    command.add("@" + INTEROP.resolve("spark/target/spark.args"));
    command.addAll(List.of(format.id(), warehouse.toString(), "--replies"));
    return command;
  }
}
