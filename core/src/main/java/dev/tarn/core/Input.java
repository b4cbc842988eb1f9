package dev.tarn.core;

import java.io.InputStream;
import java.nio.file.Path;

/** Rows to load: Parquet, CSV, TSV or JSON Lines, each also gzipped. */
public sealed interface Input {
  /** A file, a folder with all the data files below it, or a glob. */
  static Input path(String pathOrGlob) {
    return new FromPath(pathOrGlob);
  }

  static Input path(Path path) {
    return new FromPath(path.toString());
  }

  /** A stream, read to its end and left open. Errors call it by the name. */
  static Input stream(String name, InputStream stream) {
    return new FromStream(name, stream);
  }

  record FromPath(String pathOrGlob) implements Input {}

  record FromStream(String name, InputStream stream) implements Input {}
}
