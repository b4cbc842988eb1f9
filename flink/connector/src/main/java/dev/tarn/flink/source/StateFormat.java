package dev.tarn.flink.source;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Keeps state as plain bytes, which name no class. */
record StateFormat<T>(Writer<T> writer, Parser<T> parser) implements SimpleVersionedSerializer<T> {
  private static final int VERSION = 1;

  interface Writer<T> {
    void write(T value, DataOutput out) throws IOException;
  }

  interface Parser<T> {
    T read(DataInput in) throws IOException;
  }

  @Override
  public int getVersion() {
    return VERSION;
  }

  @Override
  public byte[] serialize(T value) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(256);
    writer.write(value, out);
    return out.getCopyOfBuffer();
  }

  @Override
  public T deserialize(int version, byte[] bytes) throws IOException {
    if (version != VERSION) {
      throw new IOException(
          "a newer Tarn wrote the state of this source. Restore it with that one.");
    }
    return parser.read(new DataInputDeserializer(bytes));
  }
}
