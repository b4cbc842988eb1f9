package dev.tarn.flink.format;

import dev.tarn.flink.ConnectorOptions;
import java.util.Set;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/** What Flink finds under {@code 'format' = 'tarn'}. */
public final class TarnFormatFactory implements DeserializationFormatFactory {
  private static final ConfigOption<Syntax> SYNTAX =
      ConfigOptions.key("syntax").enumType(Syntax.class).noDefaultValue();
  private static final ConfigOption<String> DELIMITER =
      ConfigOptions.key("delimiter").stringType().defaultValue(",");

  @Override
  public String factoryIdentifier() {
    return ConnectorOptions.IDENTIFIER;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(SYNTAX);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(DELIMITER);
  }

  @Override
  public DecodingFormat<DeserializationSchema<RowData>> createDecodingFormat(
      DynamicTableFactory.Context context, ReadableConfig options) {
    FactoryUtil.validateFactoryOptions(this, options);
    Syntax syntax = options.get(SYNTAX);
    String delimiter = options.get(DELIMITER).replace("\\t", "\t");
    if (delimiter.length() != 1
        || (syntax != Syntax.CSV && options.getOptional(DELIMITER).isPresent())) {
      throw new ValidationException("tarn.delimiter is one character or \\t, and only for csv.");
    }
    return new DecodingFormat<>() {
      @Override
      public DeserializationSchema<RowData> createRuntimeDecoder(
          DynamicTableSource.Context source, DataType type) {
        return new Decoder(syntax, delimiter.charAt(0), (RowType) type.getLogicalType());
      }

      @Override
      public ChangelogMode getChangelogMode() {
        return syntax == Syntax.DEBEZIUM_JSON ? ChangelogMode.all() : ChangelogMode.insertOnly();
      }
    };
  }
}
