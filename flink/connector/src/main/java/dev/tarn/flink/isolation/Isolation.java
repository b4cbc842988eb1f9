package dev.tarn.flink.isolation;

import org.jspecify.annotations.Nullable;

/**
 * Runs calls from Flink with Tarn's class loader as the thread's own, which is where Hadoop,
 * Iceberg and Hudi look classes up by name. Threads that are started meanwhile inherit it.
 */
public final class Isolation {
  /** Work that gives a result. */
  public interface Call<T extends @Nullable Object, E extends Exception> {
    T call() throws E;
  }

  /** Work that gives none. */
  public interface Action<E extends Exception> {
    void run() throws E;
  }

  private static volatile @Nullable ClassLoader loader;

  private Isolation() {}

  /** The loader of Tarn's classes: that of the nested jars in the bundle, and else this class's. */
  public static ClassLoader loader() {
    ClassLoader known = loader;
    if (known == null) {
      known = NestedJars.loaderBeside(Isolation.class).orElse(Isolation.class.getClassLoader());
      loader = known;
    }
    return known;
  }

  public static <T extends @Nullable Object, E extends Exception> T call(Call<T, E> work) throws E {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader());
    try {
      return work.call();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  public static <E extends Exception> void run(Action<E> work) throws E {
    Isolation.<Boolean, E>call(
        () -> {
          work.run();
          return true;
        });
  }
}
