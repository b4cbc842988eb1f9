package dev.tarn;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Input;
import dev.tarn.core.TarnException;
import dev.tarn.engine.sql.Database;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Input that can be read more than once: streams are first kept in the scratch folder. */
final class Replay implements AutoCloseable {
  private final List<Input> inputs;
  private final Map<Integer, FileChannel> kept = new HashMap<>();

  Replay(Database database, List<Input> inputs) {
    this.inputs = inputs;
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i) instanceof Input.FromStream stream) {
        Path file = database.newScratchPath(".stream");
        try {
          Files.copy(stream.stream(), file);
          kept.put(i, FileChannel.open(file));
        } catch (IOException e) {
          close();
          throw TarnException.wrap(ErrorCode.STORAGE_FAILED, "reading " + stream.name(), e);
        }
      }
    }
  }

  /** The inputs, each stream at its start again. */
  List<Input> inputs() {
    List<Input> fresh = new ArrayList<>(inputs);
    kept.forEach(
        (i, file) -> {
          try {
            fresh.set(
                i,
                Input.stream(
                    ((Input.FromStream) inputs.get(i)).name(),
                    Channels.newInputStream(file.position(0))));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    return fresh;
  }

  @Override
  public void close() {
    for (FileChannel file : kept.values()) {
      try {
        file.close();
      } catch (IOException e) {
        // It was only read, and goes with the scratch folder.
      }
    }
  }
}
