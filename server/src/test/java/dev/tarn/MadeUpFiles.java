package dev.tarn;

import dev.tarn.engine.query.PlainCondition;
import dev.tarn.engine.sql.Database;
import dev.tarn.format.DataFile;
import dev.tarn.schema.Schema;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Files that exist only as statistics, so that a test can have any that it likes. */
public final class MadeUpFiles implements AutoCloseable {
  private final FileListing listing;
  private final Database database;

  public MadeUpFiles(Tarn tarn, Schema schema, List<DataFile> files) {
    listing = new FileListing(tarn, Optional.empty(), schema, files);
    database = tarn.newDatabase();
  }

  public FileListing listing() {
    return listing;
  }

  /** As {@link FileListing#opened}, without starting an engine for each filter. */
  public BitSet opened(String where) {
    return listing.matching(PlainCondition.read(database, listing.schema(), where));
  }

  @Override
  public void close() {
    database.close();
  }
}
