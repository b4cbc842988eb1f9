package dev.tarn.flink.bundle;

import dev.tarn.flink.isolation.Isolation;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/** {@code 'connector' = 'tarn'}. */
public final class BundleTableFactory extends NestedFactory
    implements DynamicTableSinkFactory, DynamicTableSourceFactory {
  public BundleTableFactory() {
    super(DynamicTableSinkFactory.class);
  }

  @Override
  public Set<ConfigOption<?>> forwardOptions() {
    return nested(DynamicTableSinkFactory.class).forwardOptions();
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    return Isolation.call(
        () -> nested(DynamicTableSinkFactory.class).createDynamicTableSink(context));
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    return Isolation.call(
        () -> nested(DynamicTableSourceFactory.class).createDynamicTableSource(context));
  }
}
