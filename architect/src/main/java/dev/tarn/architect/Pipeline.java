package dev.tarn.architect;

import dev.tarn.Tarn;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Faults;
import dev.tarn.core.Format;
import dev.tarn.core.TarnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipFile;

/**
 * A design that has no findings.
 *
 * <pre>{@code
 * pipeline.requireReady(jars);
 * pipeline.createTables();
 * SqlScript.of("orders", pipeline.sql()).run(FlinkCluster.embedded().withJars(jars));
 * }</pre>
 */
public final class Pipeline {
  private final Tarn tarn;
  private final String sql;
  private final String portableSql;
  private final Source source;
  private final List<Target> targets;

  Pipeline(Tarn tarn, String sql, String portableSql, Source source, List<Target> targets) {
    this.tarn = tarn;
    this.sql = sql;
    this.portableSql = portableSql;
    this.source = source;
    this.targets = targets;
  }

  /**
   * What Tarn runs: the same text for the same design, places and tables. Unlike {@link
   * Verdict#sql}, it reads the source with Tarn's reader or format even if every target has a stock
   * connector.
   */
  public String sql() {
    return sql;
  }

  String portableSql() {
    return portableSql;
  }

  /** Whether the job needs Flink's Kafka connector, which a cluster does not come with. */
  public boolean readsKafka() {
    return source.feed().filter(Feed.Kafka.class::isInstance).isPresent();
  }

  /**
   * Refuses, naming what is missing, unless the stock connectors and local source files are there.
   */
  public void requireReady(List<Path> jars) {
    Faults faults = new Faults();
    for (Target target : targets) {
      if (target.isStock(Format.HUDI)) {
        requireJar(
            jars, "org/apache/hudi/table/HoodieTableFactory.class", Manifest.HUDI_BUNDLE, faults);
      } else if (target.isStock(Format.ICEBERG)) {
        requireJar(
            jars,
            "org/apache/iceberg/flink/FlinkDynamicTableFactory.class",
            Manifest.ICEBERG_RUNTIME,
            faults);
      }
    }
    source
        .path()
        .filter(path -> path.startsWith("/") && !Files.exists(Path.of(path)))
        .ifPresent(
            path ->
                faults.add(
                    "there is nothing to read at "
                        + path
                        + ". Correct the source's path, or make the folder."));
    source
        .path()
        .filter(path -> reliesOnOrder() && Files.isDirectory(Path.of(path)))
        .ifPresent(
            path ->
                faults.add(
                    path
                        + " is a folder, whose files are read in any order, and this design needs that of one file. Name one, or give ordering to each target of a source without deletes."));
    faults.throwIfAny(ErrorCode.INVALID_USAGE);
  }

  /** The check does not open the source, and knows one file from a folder only by its ending. */
  private boolean reliesOnOrder() {
    return source.deletes() != Source.Deletes.NONE
        || targets.stream()
            .anyMatch(target -> target.is(Target.Writes.UPSERT) && target.eventTime.isEmpty());
  }

  private static void requireJar(List<Path> jars, String factory, String artifact, Faults faults) {
    if (jars.stream().noneMatch(jar -> holds(jar, factory))) {
      String[] parts = artifact.split(":");
      faults.add(
          "the stock connector is in %s-%s.jar (Maven: %s), which does not come with Tarn. Give it with --jar, or write connector: tarn."
              .formatted(parts[1], parts[2], artifact));
    }
  }

  private static boolean holds(Path jar, String entry) {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.getEntry(entry) != null;
    } catch (IOException e) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE, jar + " is missing or is not a jar. Check the path.", e);
    }
  }

  /** Makes the new tables of Tarn's connector. A stock connector makes its own. */
  public void createTables() {
    targets.stream()
        .filter(target -> target.is(Target.Connector.TARN) && target.is(Target.Lifecycle.NEW))
        .forEach(target -> TarnOptions.create(tarn, target));
  }
}
