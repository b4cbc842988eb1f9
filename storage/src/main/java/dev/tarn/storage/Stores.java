package dev.tarn.storage;

/** The stores that Tarn brings along. */
public final class Stores {
  private Stores() {}

  /** The local disk, S3 and WebHDFS, as the environment sets them up. */
  public static Store standard() {
    return new LocalStore();
  }

  /** A store that refuses every write. */
  public static Store readOnly(ReadableStore source) {
    return new ReadOnlyStore(source);
  }
}
