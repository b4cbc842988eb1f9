package dev.tarn.flink.isolation;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.locks.LockSupport;

/**
 * Sees its own jars, the JDK, and of the installation only Flink and logging. It outlives the job
 * that made it, so it must need no other class of this package.
 */
final class IsolatedLoader extends URLClassLoader implements Runnable {
  static {
    registerAsParallelCapable();
  }

  private final ClassLoader flink;

  IsolatedLoader(URL[] jars, ClassLoader flink) {
    super("tarn", jars, getPlatformClassLoader());
    this.flink = flink;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (name.startsWith("org.apache.flink.") || name.startsWith("org.slf4j.")) {
      return flink.loadClass(name);
    }
    return super.loadClass(name, resolve);
  }

  /** Starts the thread by whose name other copies of the bundle find this loader. */
  void keepAs(String name) {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread keeper = new Thread(root, this, name, 0, false);
    keeper.setContextClassLoader(this);
    keeper.setDaemon(true);
    keeper.start();
  }

  @Override
  public void run() {
    while (true) {
      LockSupport.park();
      Thread.interrupted();
    }
  }
}
