package dev.tarn.iceberg;

import static java.util.stream.Collectors.joining;

import dev.tarn.format.StreamPosition;
import dev.tarn.format.TarnProperties;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/**
 * The positions of the streams that committed last. They live in a table property, which outlasts
 * any engine's expiry of snapshots.
 */
final class StreamPositions {
  static final String PROPERTY = TarnProperties.PREFIX + "streams";
  private static final int MAX_STREAMS = 500;

  private StreamPositions() {}

  static long of(TableMetadata metadata, String stream) {
    return entries(metadata)
        .filter(entry -> entry.startsWith(stream + "="))
        .mapToLong(entry -> Long.parseLong(entry.substring(stream.length() + 1)))
        .findFirst()
        .orElse(StreamPosition.NONE);
  }

  static TableMetadata with(TableMetadata metadata, StreamPosition at) {
    String prefix = at.stream() + "=";
    String text =
        Stream.concat(
                Stream.of(prefix + at.position()),
                entries(metadata).filter(entry -> !entry.startsWith(prefix)))
            .limit(MAX_STREAMS)
            .collect(joining(","));
    return TableMetadata.buildFrom(metadata).setProperties(Map.of(PROPERTY, text)).build();
  }

  private static Stream<String> entries(TableMetadata metadata) {
    return Stream.ofNullable(metadata.properties().get(PROPERTY))
        .flatMap(text -> Stream.of(text.split(",")));
  }
}
