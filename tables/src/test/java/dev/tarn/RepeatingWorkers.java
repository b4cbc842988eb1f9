package dev.tarn;

import dev.tarn.core.ByteSize;
import dev.tarn.core.Workers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** Workers that get their tasks as bytes, and lose the result of their first attempt. */
final class RepeatingWorkers implements Workers {
  /** The name and the number of tasks of each run. */
  final List<String> steps = new ArrayList<>();

  Runnable beforeStep = () -> {};
  Runnable afterStep = () -> {};

  @Override
  public int slots() {
    return 3;
  }

  @Override
  public <R extends Serializable> List<R> run(
      String name, List<? extends Task<R>> tasks, IntConsumer finished) {
    Site site = new Site(Path.of("target/worker"), ByteSize.megabytes(256));
    steps.add(name.split(" ")[0] + " " + tasks.size());
    beforeStep.run();
    copy(tasks.get(0)).run(site);
    List<R> results = tasks.stream().<R>map(task -> copy(copy(task).run(site))).toList();
    afterStep.run();
    return results;
  }

  @SuppressWarnings("unchecked")
  private static <T extends Serializable> T copy(T value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
      out.flush();
      return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }
}
