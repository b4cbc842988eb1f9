package dev.tarn.flink.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Tarn;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Input;
import dev.tarn.core.Listener;
import dev.tarn.core.TarnException;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One embedded cluster for all the tests of a process, and shorthands for scripts on it. */
@Timeout(300)
public abstract class Scripts {
  protected static final String BATCH = "SET 'execution.runtime-mode' = 'batch';\n";
  static final List<String> NOTICES = Collections.synchronizedList(new ArrayList<>());
  protected static final FlinkSession SESSION =
      FlinkCluster.embedded()
          .withSlots(2)
          .open(
              new Listener() {
                @Override
                public void notice(String message) {
                  NOTICES.add(message);
                }
              });

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(SESSION::close));
  }

  @TempDir protected Path folder;
  protected final Tarn tarn = Tarn.open().withThreads(1);
  final List<List<Object>> rows = new ArrayList<>();

  List<JobResult> run(String sql) {
    rows.clear();
    return SqlScript.of("s.sql", sql)
        .run(
            SESSION,
            new SqlScript.Output() {
              @Override
              public void rows(QueryRows result) {
                result.forEach(rows::add);
              }
            });
  }

  /** The rows of a script's queries, each as its values between bars. */
  List<String> query(String sql) {
    run(sql);
    return rows.stream()
        .map(row -> row.stream().map(String::valueOf).collect(joining("|")))
        .toList();
  }

  protected String path(String name) {
    return folder.resolve(name).toString();
  }

  protected static List<Input> text(String rows) {
    return List.of(Input.stream("rows", new ByteArrayInputStream(rows.getBytes(UTF_8))));
  }

  protected static void assertRefused(Runnable work, ErrorCode code, String message) {
    assertThatThrownBy(work::run)
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            TarnException.class,
            e -> {
              assertThat(e.code()).isEqualTo(code);
              assertThat(e.getMessage()).hasSizeLessThan(500);
            });
  }
}
