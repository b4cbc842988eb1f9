package dev.tarn.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;

/** Has a server optimize the table {@link #NAME}, as the console does. */
final class ConsoleCall {
  static final String NAME = "default.default.db.t";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient client = HttpClient.newHttpClient();
  private final String port;
  private final ApiCall work;
  private boolean started;

  ConsoleCall(String port, ApiCall work) {
    this.port = port;
    this.work = work;
  }

  /** Starts the work once the server listens, and from then on tells whether it is done. */
  boolean poll() throws IOException, InterruptedException {
    JsonNode job;
    try {
      job = post(started ? "progress" : "optimize");
    } catch (ConnectException starting) {
      return false;
    }
    started = true;
    if (!List.of("waiting", "running", "done").contains(job.path("state").asText())) {
      throw new IOException("the server answered " + job);
    }
    return job.path("state").asText().equals("done");
  }

  private JsonNode post(String call) throws IOException, InterruptedException {
    Map<String, Object> body =
        Map.of(
            "name", NAME.split("\\."),
            "strategy", work.strategy,
            "columns", String.join(",", work.columns),
            "targetFileSize", Long.toString(work.fileBytes));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/console/api/" + call))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
            .build();
    return JSON.readTree(client.send(request, HttpResponse.BodyHandlers.ofString()).body());
  }
}
