package dev.tarn.spark;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;

/**
 * Answers each statement with serialized JDK objects, so that no value loses its type on the way:
 * the list of rows and the number of data files scanned, or else the error as a string.
 */
final class Replies {
  /** What Spark's file scan and Iceberg's scan call the count. */
  private static final Set<String> FILE_METRICS = Set.of("numFiles", "resultDataFiles");

  private final SparkSession spark;
  private final ObjectOutputStream out;

  Replies(SparkSession spark, OutputStream out) throws IOException {
    this.spark = spark;
    this.out = new ObjectOutputStream(out);
    // An adaptive plan hides its scans.
    spark.conf().set("spark.sql.adaptive.enabled", false);
  }

  void send(String sql) {
    try {
      out.writeObject(run(sql));
      out.reset();
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Object run(String sql) {
    System.err.println(Instant.now() + " " + sql);
    try {
      Dataset<Row> result = spark.sql(sql);
      List<List<@Nullable Object>> rows =
          result.collectAsList().stream().map(row -> plainList(row.toSeq())).toList();
      return List.of(rows, filesScanned(result.queryExecution().executedPlan()));
    } catch (Exception e) {
      e.printStackTrace(System.err);
      return e.toString();
    }
  }

  private static long filesScanned(SparkPlan plan) {
    return JavaConverters.seqAsJavaList(plan.collectLeaves()).stream()
        .flatMap(scan -> JavaConverters.mapAsJavaMap(scan.metrics()).entrySet().stream())
        .filter(metric -> FILE_METRICS.contains(metric.getKey()))
        .mapToLong(metric -> metric.getValue().value())
        .sum();
  }

  private static List<@Nullable Object> plainList(scala.collection.Seq<?> values) {
    List<@Nullable Object> items = new ArrayList<>();
    JavaConverters.seqAsJavaList(values).forEach(value -> items.add(plain(value)));
    return items;
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof java.sql.Timestamp time) {
      return time.toInstant();
    } else if (value instanceof java.sql.Date date) {
      return date.toLocalDate();
    } else if (value instanceof scala.collection.Seq<?> list) {
      return plainList(list);
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      return plainMap(JavaConverters.mapAsJavaMap(map));
    } else if (value instanceof Row struct) {
      return plain(
          struct.getValuesMap(JavaConverters.asScalaBuffer(List.of(struct.schema().fieldNames()))));
    }
    return value;
  }

  private static Object plainMap(Map<?, ?> map) {
    Map<@Nullable Object, @Nullable Object> entries = new HashMap<>();
    map.forEach((key, value) -> entries.put(plain(key), plain(value)));
    return entries;
  }
}
