package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OperationsTest {
  @Test
  void reportsHealthAndCountsRequestsByRoute(@TempDir Path folder) {
    try (TestServer server = new TestServer(folder)) {
      assertThat(server.get("/health").json()).isEqualTo(Reply.json("{'status':'up'}"));
      assertThat(server.get("/made-up").status()).isEqualTo(404);
      assertThat(server.get("/metrics").text())
          .contains(
              "tarn_http_request_duration_seconds_count{method=\"GET\",route=\"/health\",status=\"200\"} 1")
          .doesNotContain("made-up");
    }
  }
}
