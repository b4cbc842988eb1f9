package dev.tarn.flink.bundle;

import dev.tarn.flink.isolation.Isolation;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Optional;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.factories.CatalogFactory;

/** A catalog of {@code 'type' = 'tarn'}, all of whose calls run with Tarn's class loader. */
public final class BundleCatalogFactory extends NestedFactory implements CatalogFactory {
  public BundleCatalogFactory() {
    super(CatalogFactory.class);
  }

  @Override
  public Catalog createCatalog(Context context) {
    Catalog catalog = Isolation.call(() -> nested(CatalogFactory.class).createCatalog(context));
    InvocationHandler isolated =
        (proxy, method, arguments) -> {
          try {
            return Isolation.call(() -> Optional.ofNullable(method.invoke(catalog, arguments)))
                .orElse(null);
          } catch (InvocationTargetException e) {
            throw e.getTargetException();
          }
        };
    return (Catalog)
        Proxy.newProxyInstance(
            Catalog.class.getClassLoader(), new Class<?>[] {Catalog.class}, isolated);
  }
}
