package dev.tarn.format;

/**
 * How far one stream of commits has come. A table keeps only each stream's newest position.
 *
 * @param stream letters, digits and hyphens
 * @param position grows with each commit, and is above zero
 */
public record StreamPosition(String stream, long position) {
  /** The position of a stream that a table does not know. */
  public static final long NONE = 0;
}
