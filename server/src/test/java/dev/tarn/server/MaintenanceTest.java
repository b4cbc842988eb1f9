package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.LoadOptions;
import dev.tarn.MaintainOptions;
import dev.tarn.Tarn;
import dev.tarn.core.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class MaintenanceTest {
  private static final String TOKEN = "a-token-that-only-reads";

  @Test
  @Timeout(120)
  void theServerMaintainsTablesAndShowsEachRun(@TempDir Path folder)
      throws IOException, InterruptedException {
    Tarn tarn = Tarn.open().withHome(folder.resolve("home"));
    List<Input> rows =
        List.of(Input.path(Files.writeString(folder.resolve("rows.csv"), "id\n1\n")));
    tarn.load("sales.orders", rows, new LoadOptions());
    tarn.load("sales.orders", rows, new LoadOptions());

    try (TestServer server =
        new TestServer(
            folder,
            options ->
                options.readToken(TOKEN).maintain(new MaintainOptions(), Duration.ofSeconds(1)))) {
      Function<String, Reply> get =
          path -> server.send("GET", path, "", "Authorization", "Bearer " + TOKEN);
      while (get.apply("/maintenance/runs").json().path("runs").size() < 2) {
        Thread.sleep(50);
      }
      List<String> outcomes = get.apply("/maintenance/runs").json().findValuesAsText("outcome");

      assertThat(outcomes).endsWith("healthy", "optimized");
      assertThat(tarn.table("sales.orders").describe().files()).isOne();
      assertThat(get.apply("/maintenance/runs?limit=1").json().path("runs")).hasSize(1);
      assertThat(get.apply("/maintenance/runs?limit=x").status()).isEqualTo(400);
      assertThat(server.get("/maintenance/runs").status()).isEqualTo(401);
      assertThat(get.apply("/metrics").text())
          .contains(
              "tarn_maintenance_tables_total{outcome=\"optimized\"} 1.0",
              "tarn_maintenance_last_run_tables{outcome=\"healthy\"} 1.0");
    }
  }
}
