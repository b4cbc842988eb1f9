package dev.tarn.flink.source;

import dev.tarn.Split;
import dev.tarn.core.Version;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.connector.source.SourceSplit;

/** A split, and how many of its rows have been emitted. */
record Progress(int number, Split split, long rows) implements SourceSplit {
  @Override
  public String splitId() {
    return Integer.toString(number);
  }

  void write(DataOutput out) throws IOException {
    out.writeInt(number);
    out.writeLong(rows);
    out.writeUTF(split.version().map(Version::id).orElse(""));
    out.writeInt(split.files().size());
    for (Split.File file : split.files()) {
      out.writeUTF(file.name());
      out.writeLong(file.state());
    }
    out.writeInt(split.part());
    out.writeInt(split.parts());
  }

  static Progress read(DataInput in) throws IOException {
    int number = in.readInt();
    long rows = in.readLong();
    Optional<Version> version =
        Optional.of(in.readUTF()).filter(id -> !id.isEmpty()).map(Version::new);
    List<Split.File> files = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      files.add(new Split.File(in.readUTF(), in.readLong()));
    }
    return new Progress(number, new Split(version, files, in.readInt(), in.readInt()), rows);
  }
}
