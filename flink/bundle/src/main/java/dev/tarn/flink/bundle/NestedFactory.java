package dev.tarn.flink.bundle;

import dev.tarn.flink.isolation.Isolation;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.factories.Factory;

/**
 * Flink makes every factory for every statement, so Tarn is loaded only once this one is chosen.
 */
abstract class NestedFactory implements Factory {
  private static final String IDENTIFIER = "tarn";

  private final Class<? extends Factory> kind;

  NestedFactory(Class<? extends Factory> kind) {
    this.kind = kind;
  }

  static <T extends Factory> T nested(Class<T> kind) {
    return Isolation.call(
        () ->
            ServiceLoader.load(Factory.class, Isolation.loader()).stream()
                .filter(found -> kind.isAssignableFrom(found.type()))
                .filter(found -> !NestedFactory.class.isAssignableFrom(found.type()))
                .map(found -> kind.cast(found.get()))
                .filter(factory -> factory.factoryIdentifier().equals(IDENTIFIER))
                .findFirst()
                .orElseThrow(
                    () ->
                        new IllegalStateException(
                            "Tarn's jar has lost the jars inside it. Use it as it was built.")));
  }

  @Override
  public final String factoryIdentifier() {
    return IDENTIFIER;
  }

  @Override
  public final Set<ConfigOption<?>> requiredOptions() {
    return nested(kind).requiredOptions();
  }

  @Override
  public final Set<ConfigOption<?>> optionalOptions() {
    return nested(kind).optionalOptions();
  }
}
