package dev.tarn.flink.source;

import dev.tarn.core.ReadOptions;
import dev.tarn.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.factories.FactoryUtil;

/** The options of {@code 'connector' = 'tarn'} that only reading has. */
public final class SourceOptions {
  public static final ConfigOption<String> AS_OF =
      text("scan.as-of", "An earlier version: an id from the timeline, or a time.");
  public static final ConfigOption<String> SPLIT_SIZE =
      ConfigOptions.key("scan.split-size")
          .stringType()
          .defaultValue("32MB")
          .withDescription("How many bytes of files a subtask reads at a time.");

  public static final ConfigOption<String> INPUT =
      text("input", "A file, folder or pattern to read as tarn load does, instead of a table.");
  public static final ConfigOption<ReadOptions.FileFormat> FORMAT =
      choice("input.format", ReadOptions.FileFormat.class);
  private static final ConfigOption<ReadOptions.DateOrder> DATE_ORDER =
      choice("input.date-order", ReadOptions.DateOrder.class);
  private static final ConfigOption<ReadOptions.DecimalMark> DECIMAL_MARK =
      choice("input.decimal-mark", ReadOptions.DecimalMark.class);
  private static final ConfigOption<ReadOptions.Quote> QUOTE =
      choice("input.quote", ReadOptions.Quote.class);
  private static final ConfigOption<String> DELIMITER = text("input.delimiter", "One character.");
  private static final ConfigOption<String> ENCODING = text("input.encoding", "If not UTF-8.");
  private static final ConfigOption<List<String>> NULLS =
      ConfigOptions.key("input.null").stringType().asList().noDefaultValue();
  private static final ConfigOption<Boolean> HEADER =
      ConfigOptions.key("input.header").booleanType().defaultValue(true);
  private static final ConfigOption<Boolean> TRIM =
      ConfigOptions.key("input.trim").booleanType().defaultValue(false);
  private static final ConfigOption<Integer> SKIP_LINES =
      ConfigOptions.key("input.skip-lines").intType().noDefaultValue();

  public static final Set<ConfigOption<?>> ALL =
      Set.of(
          AS_OF,
          SPLIT_SIZE,
          FactoryUtil.SOURCE_PARALLELISM,
          INPUT,
          FORMAT,
          DATE_ORDER,
          DECIMAL_MARK,
          QUOTE,
          DELIMITER,
          ENCODING,
          NULLS,
          HEADER,
          TRIM,
          SKIP_LINES);

  private SourceOptions() {}

  private static ConfigOption<String> text(String key, String description) {
    return ConfigOptions.key(key).stringType().noDefaultValue().withDescription(description);
  }

  private static <E extends Enum<E>> ConfigOption<E> choice(String key, Class<E> type) {
    return ConfigOptions.key(key).enumType(type).noDefaultValue();
  }

  /** What the {@code input.} options say. */
  static ReadOptions reading(ReadableConfig options) {
    ReadOptions reading =
        new ReadOptions(
            options.getOptional(FORMAT),
            Optional.empty(),
            ReadOptions.DEFAULTS.encoding(),
            options.getOptional(DATE_ORDER),
            options.getOptional(DECIMAL_MARK),
            options.getOptional(NULLS).orElse(List.of()),
            options.get(HEADER),
            options.getOptional(SKIP_LINES).map(OptionalInt::of).orElse(OptionalInt.empty()),
            options.get(TRIM),
            new Schema(List.of()),
            options.getOptional(QUOTE));
    reading = options.getOptional(ENCODING).map(reading::withEncoding).orElse(reading);
    return options.getOptional(DELIMITER).map(reading::withDelimiter).orElse(reading);
  }

  /** The options that make the source read files in this way. Their types are its columns'. */
  public static Map<String, String> of(String pathOrGlob, ReadOptions reading) {
    Configuration options = new Configuration().set(INPUT, pathOrGlob);
    reading.format().ifPresent(format -> options.set(FORMAT, format));
    reading.delimiter().ifPresent(mark -> options.set(DELIMITER, mark.toString()));
    reading.dateOrder().ifPresent(order -> options.set(DATE_ORDER, order));
    reading.decimalMark().ifPresent(mark -> options.set(DECIMAL_MARK, mark));
    reading.quote().ifPresent(quote -> options.set(QUOTE, quote));
    reading.skipLines().ifPresent(lines -> options.set(SKIP_LINES, lines));
    if (!reading.nullMarkers().isEmpty()) {
      options.set(NULLS, reading.nullMarkers());
    }
    return options
        .set(ENCODING, reading.encoding().name())
        .set(HEADER, reading.hasHeader())
        .set(TRIM, reading.trims())
        .toMap();
  }
}
