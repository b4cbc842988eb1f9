package dev.tarn.flink.source;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The splits that no reader has, once they are planned. */
record Backlog(boolean planned, List<Progress> splits) {
  static final Backlog UNPLANNED = new Backlog(false, List.of());

  void write(DataOutput out) throws IOException {
    out.writeBoolean(planned);
    out.writeInt(splits.size());
    for (Progress split : splits) {
      split.write(out);
    }
  }

  static Backlog read(DataInput in) throws IOException {
    boolean planned = in.readBoolean();
    List<Progress> splits = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      splits.add(Progress.read(in));
    }
    return new Backlog(planned, splits);
  }
}
