package dev.tarn.flink;

import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;

/** What Flink finds under {@code 'connector' = 'tarn'}. */
public final class TarnTableFactory implements DynamicTableFactory {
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

  /** Refuses unknown options and values of the wrong kind. */
  private ReadableConfig validated(Context context) {
    FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
    helper.validateExcept(ConnectorOptions.PROPERTY_PREFIX);
    return helper.getOptions();
  }
}
