package dev.tarn.flink.isolation;

import java.io.ObjectStreamException;
import java.io.Serializable;

/** A base for objects that Flink serializes, which sends them in an {@link Envelope}. */
public abstract class Portable implements Serializable {
  private static final long serialVersionUID = 1L;

  protected final Object writeReplace() throws ObjectStreamException {
    return Envelope.of(this);
  }
}
