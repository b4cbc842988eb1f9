package dev.tarn.flink.bundle;

import dev.tarn.flink.isolation.Isolation;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;

/** {@code 'format' = 'tarn'}. */
public final class BundleFormatFactory extends NestedFactory
    implements DeserializationFormatFactory {
  public BundleFormatFactory() {
    super(DeserializationFormatFactory.class);
  }

  @Override
  public DecodingFormat<DeserializationSchema<RowData>> createDecodingFormat(
      DynamicTableFactory.Context context, ReadableConfig options) {
    return Isolation.call(
        () -> nested(DeserializationFormatFactory.class).createDecodingFormat(context, options));
  }
}
