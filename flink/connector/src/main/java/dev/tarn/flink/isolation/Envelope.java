package dev.tarn.flink.isolation;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.io.WriteAbortedException;

/**
 * Stands in for an object in Flink's serialized job, as Flink's class loader cannot see Tarn's
 * classes. Reading it gives the object back, with all that it refers to.
 */
public final class Envelope implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final ThreadLocal<Boolean> PACKING = new ThreadLocal<>();

  private final byte[] content;

  private Envelope(byte[] content) {
    this.content = content;
  }

  /** What the {@code writeReplace} method of an object that is handed to Flink returns. */
  public static Object of(Serializable value) throws ObjectStreamException {
    if (PACKING.get() != null) {
      return value;
    }
    PACKING.set(true);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new WriteAbortedException("cannot serialize " + value.getClass().getName(), e);
    } finally {
      PACKING.remove();
    }
    return new Envelope(bytes.toByteArray());
  }

  private Object readResolve() throws ObjectStreamException {
    try (ObjectInputStream in = new Reader(content)) {
      return Isolation.<Object, Exception>call(in::readObject);
    } catch (Exception e) {
      InvalidObjectException failure =
          new InvalidObjectException(
              "cannot read a part of Tarn's job. Check that the cluster has the same version of Tarn as the client.");
      failure.initCause(e);
      throw failure;
    }
  }

  /** Looks among Tarn's classes first, and then among those of the job. */
  private static final class Reader extends ObjectInputStream {
    private final ClassLoader job = Thread.currentThread().getContextClassLoader();

    Reader(byte[] content) throws IOException {
      super(new ByteArrayInputStream(content));
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      for (ClassLoader loader : new ClassLoader[] {Isolation.loader(), job}) {
        try {
          return Class.forName(type.getName(), false, loader);
        } catch (ClassNotFoundException e) {
          // The next may have it, and the default knows the primitive types.
        }
      }
      return super.resolveClass(type);
    }
  }
}
