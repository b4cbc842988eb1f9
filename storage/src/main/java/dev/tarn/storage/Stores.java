package dev.tarn.storage;

import java.util.Optional;

/** The stores that Tarn brings along. */
public final class Stores {
  private Stores() {}

  /** The local disk, S3 and WebHDFS, as the environment sets them up. */
  public static Store standard() {
    return new StandardStore(() -> StoreOptions.from(System.getenv()), Optional.empty());
  }

  /** The local disk, S3 and WebHDFS. The options must not be changed afterwards. */
  public static Store standard(StoreOptions options) {
    return new StandardStore(() -> options, options.s3Root);
  }

  /** A store that refuses every write. */
  public static Store readOnly(ReadableStore source) {
    return new ReadOnlyStore(source);
  }
}
