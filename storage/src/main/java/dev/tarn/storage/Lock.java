package dev.tarn.storage;

/** Excludes other threads and processes, and tells them that its holder lives. Not reentrant. */
public interface Lock extends AutoCloseable {
  /**
   * Fails with {@link dev.tarn.core.ErrorCode#CONFLICT} if others may have taken the holder for
   * dead. Call it just before the step that the lock guards.
   */
  void requireHeld();

  /** Releases the lock and leaves its file. */
  @Override
  void close();
}
