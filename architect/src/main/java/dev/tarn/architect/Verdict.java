package dev.tarn.architect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * All that was found in a design.
 *
 * @param findings what keeps it from running, by code and then by line
 * @param pipeline present only when there is no finding
 */
public record Verdict(
    List<Finding> findings, List<Finding> advisories, Optional<Pipeline> pipeline) {
  public Verdict {
    findings = List.copyOf(findings);
    advisories = List.copyOf(advisories);
  }

  /** The worst of the findings' statuses. */
  public Status status() {
    return findings.stream()
        .map(Finding::status)
        .max(Comparator.naturalOrder())
        .orElse(Status.CONFIG_VALIDATED);
  }

  /** The SQL to hand to any Flink. For stock connectors alone it avoids Tarn's jar where it can. */
  public Optional<String> sql() {
    return pipeline.map(Pipeline::portableSql);
  }

  /** What {@code tarn check --json} prints and the server answers. */
  public String toJson() {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      json.writeStartObject();
      json.writeStringField("status", status().name());
      write(json, "findings", findings);
      write(json, "advisories", advisories);
      json.writeStringField("sql", sql().orElse(null));
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(JsonGenerator json, String name, List<Finding> list)
      throws IOException {
    json.writeArrayFieldStart(name);
    for (Finding finding : list) {
      json.writeStartObject();
      json.writeStringField("code", finding.code().name());
      json.writeStringField("status", finding.status().name());
      json.writeNumberField("line", finding.line());
      json.writeStringField("field", finding.field());
      json.writeStringField("message", finding.message());
      json.writeStringField("reason", finding.reason());
      json.writeStringField("fix", finding.fix());
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
