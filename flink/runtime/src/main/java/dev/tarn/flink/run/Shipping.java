package dev.tarn.flink.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.jspecify.annotations.Nullable;

/** Picks the jars that a job must bring to a session cluster. */
final class Shipping implements AutoCloseable {
  private static final String BUNDLE = "tarn-flink-bundle";

  /** One class of each jar that Flink's Parquet format needs, and no installation has. */
  private static final List<String> PARQUET =
      List.of(
          "org.apache.flink.formats.parquet.ParquetFileFormatFactory",
          "org.apache.parquet.hadoop.ParquetWriter",
          "org.apache.parquet.column.ColumnWriter",
          "org.apache.parquet.column.values.bitpacking.Packer",
          "org.apache.parquet.io.InputFile",
          "org.apache.parquet.format.FileMetaData",
          "shaded.parquet.com.fasterxml.jackson.core.JsonParser",
          "org.locationtech.jts.geom.Geometry",
          "org.apache.commons.pool.ObjectPool",
          "io.airlift.compress.Compressor",
          "com.github.luben.zstd.Zstd",
          "org.apache.hadoop.conf.Configuration",
          "org.apache.hadoop.shaded.com.ctc.wstx.stax.WstxInputFactory",
          "org.apache.commons.logging.Log");

  private final List<Path> given;
  private final List<String> installed;
  private @Nullable Path counter;

  /**
   * Ships what is given, except Tarn's own large jar to a job or cluster that has no need of it.
   *
   * @param installed the cluster's class path
   */
  Shipping(List<Path> given, List<String> installed) {
    this.given = given;
    this.installed = installed;
  }

  static boolean isBundle(Path jar) {
    return jar.getFileName().toString().startsWith(BUNDLE);
  }

  synchronized List<Path> jarsFor(StreamGraph job) throws IOException {
    Set<String> classes = classesOf(job);
    List<Path> jars = new ArrayList<>(given);
    if (classes.remove(RowCounter.class.getName())) {
      jars.add(counter());
    }
    if (isInstalled(BUNDLE) || classes.stream().noneMatch(name -> name.startsWith("dev.tarn."))) {
      jars.removeIf(Shipping::isBundle);
    }
    if (!isInstalled("flink-sql-parquet")
        && classes.stream().anyMatch(name -> name.startsWith("org.apache.flink.formats.parquet"))) {
      PARQUET.forEach(name -> jarOf(name).ifPresent(jars::add));
    }
    return jars;
  }

  private boolean isInstalled(String name) {
    return installed.stream()
        .anyMatch(jar -> jar.substring(jar.lastIndexOf('/') + 1).startsWith(name));
  }

  /** The classes that the cluster will have to load to read the job's operators. */
  private static Set<String> classesOf(StreamGraph job) throws IOException {
    Set<String> names = new HashSet<>();
    try (ObjectOutputStream out =
        new ObjectOutputStream(OutputStream.nullOutputStream()) {
          @Override
          protected void annotateClass(Class<?> type) {
            names.add(type.getName());
          }
        }) {
      for (StreamNode node : job.getStreamNodes()) {
        out.writeObject(node.getOperatorFactory());
      }
    }
    return names;
  }

  private static Optional<Path> jarOf(String className) {
    try {
      Class<?> type = Class.forName(className, false, Shipping.class.getClassLoader());
      return Optional.of(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
    } catch (ClassNotFoundException | URISyntaxException e) {
      // Not every version of Parquet uses each of these.
      return Optional.empty();
    }
  }

  /** A jar of the one class, so that rows are counted on a cluster that has nothing of Tarn. */
  private Path counter() throws IOException {
    if (counter == null) {
      counter = Files.createTempFile("tarn-row-counter", ".jar");
      String name = RowCounter.class.getName().replace('.', '/') + ".class";
      try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(counter));
          InputStream code = requireNonNull(RowCounter.class.getResourceAsStream("/" + name))) {
        jar.putNextEntry(new JarEntry(name));
        code.transferTo(jar);
      }
    }
    return counter;
  }

  @Override
  public synchronized void close() {
    if (counter != null) {
      counter.toFile().delete();
    }
  }
}
