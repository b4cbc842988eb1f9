package dev.tarn.storage;

import dev.tarn.core.Location;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** Any place that can list and read, which is all that reading a table takes. */
public interface ReadableStore {
  /** The files and folders directly inside a folder, in any order; none if there is no folder. */
  List<Storage.Entry> list(Location folder) throws IOException;

  /** A file's content. Throws {@link NoSuchFileException} if there is no such file. */
  InputStream read(Location file) throws IOException;
}
