package dev.tarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.core.Format;
import dev.tarn.core.Input;
import dev.tarn.core.Listener;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BusyFileTest {
  private static Input csv(String rows) {
    return Input.stream("rows.csv", new ByteArrayInputStream(("id,p,v\n" + rows).getBytes(UTF_8)));
  }

  @Test
  void optimizeLeavesAFileThatAnotherWriterKeepsRewriting(@TempDir Path folder) {
    Tarn tarn = Tarn.open().withThreads(1);
    String path = folder.resolve("t").toString();
    tarn.load(
        path,
        List.of(csv("1,busy,0\n2,quiet,0\n")),
        new LoadOptions()
            .table(new TableOptions().format(Format.HUDI).key("id").partitionKey("p")));
    AtomicInteger updates = new AtomicInteger();
    Listener rival =
        new Listener() {
          @Override
          public void progress(String step, double fraction) {
            if (step.equals("Committing") && updates.get() < 3) {
              tarn.load(
                  path,
                  List.of(csv("1,busy," + updates.incrementAndGet() + "\n")),
                  new LoadOptions().mode(LoadOptions.Mode.UPSERT));
            }
          }
        };

    OptimizeResult result =
        tarn.withListener(rival).table(path).optimize(new OptimizeOptions().rewriteAll());

    assertThat(result.rewrittenFiles()).isEqualTo(1);
    try (Rows rows = tarn.table(path).query("select id || ':' || v from t order by id")) {
      assertThat(rows.toList()).containsExactly(List.of("1:3"), List.of("2:0"));
    }
  }
}
