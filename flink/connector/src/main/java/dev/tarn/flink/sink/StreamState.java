package dev.tarn.flink.sink;

import dev.tarn.StagedLoad;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * All that the sink keeps in a checkpoint.
 *
 * @param stream names the job's commits in the table, whatever its job id and parallelism
 * @param position the stream's position once all the batches are committed
 * @param batches those that may not have been committed, oldest first
 */
record StreamState(String stream, long position, List<Batch> batches) {
  /** The parts of one checkpoint. */
  record Batch(StagedLoad.Step step, List<String> parts) {}

  /** Savepoints hold these bytes, so a change needs a new version and a reader for the old. */
  static final class Serializer implements SimpleVersionedSerializer<StreamState> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(StreamState state) throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream out = new DataOutputStream(bytes);
      out.writeUTF(state.stream());
      out.writeLong(state.position());
      out.writeInt(state.batches().size());
      for (Batch batch : state.batches()) {
        out.writeLong(batch.step().from());
        out.writeLong(batch.step().to());
        out.writeInt(batch.parts().size());
        for (String part : batch.parts()) {
          out.writeUTF(part);
        }
      }
      return bytes.toByteArray();
    }

    @Override
    public StreamState deserialize(int version, byte[] bytes) throws IOException {
      if (version != getVersion()) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            "a newer Tarn wrote this sink's state. Resume the job with that version.");
      }
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
      String stream = in.readUTF();
      long position = in.readLong();
      List<Batch> batches = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        StagedLoad.Step step = new StagedLoad.Step(stream, in.readLong(), in.readLong());
        List<String> parts = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
          parts.add(in.readUTF());
        }
        batches.add(new Batch(step, parts));
      }
      return new StreamState(stream, position, batches);
    }
  }
}
