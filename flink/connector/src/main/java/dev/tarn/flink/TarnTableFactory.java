package dev.tarn.flink;

import dev.tarn.flink.sink.TarnTableSink;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** What Flink finds under {@code 'connector' = 'tarn'}. */
public final class TarnTableFactory implements DynamicTableSinkFactory {
  @Override
  public String factoryIdentifier() {
    return ConnectorOptions.IDENTIFIER;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return ConnectorOptions.ALL;
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    return TarnTableSink.of(context, validated(context));
  }

  /** Refuses unknown options and values of the wrong kind. */
  private ReadableConfig validated(Context context) {
    FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
    helper.validateExcept(ConnectorOptions.PROPERTY_PREFIX);
    return helper.getOptions();
  }
}
