package dev.tarn.format;

import dev.tarn.core.Location;
import java.util.List;

/** A plan to forget the versions that stopped being current before some time. */
public interface Expiry {
  /** The data and metadata files that only those versions need. */
  List<Location> expiredFiles();

  /**
   * Whether a file under the table's folder must stay: a kept version needs it, or it is the
   * format's own bookkeeping. Any other file that is not among the expired ones is an orphan.
   */
  boolean needs(Location file);

  /**
   * Makes one attempt to forget the versions, which lands only if nothing was committed since the
   * plan. The caller then deletes whichever expired files are left.
   */
  CommitOutcome commit();
}
