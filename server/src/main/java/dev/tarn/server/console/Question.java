package dev.tarn.server.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.OptimizeOptions;
import dev.tarn.catalog.Name;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Version;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Names;
import io.javalin.http.BadRequestResponse;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The body of a call from the console's page. */
record Question(JsonNode body) {
  /** Always a name in the catalog, and never a path. */
  Name name() {
    return new Name(texts("name"));
  }

  Optional<Version> version() {
    return text("version").map(Version::new);
  }

  ColumnPath column() {
    return new ColumnPath(texts("column"));
  }

  Optional<String> where() {
    return text("where");
  }

  OptimizeOptions optimize() {
    OptimizeOptions options = new OptimizeOptions();
    text("strategy").map(Question::strategy).ifPresent(options::strategy);
    text("columns").ifPresent(list -> options.columns(Names.split(list).toArray(String[]::new)));
    text("targetFileSize").map(ByteSize::parse).ifPresent(options::targetFileSize);
    where().ifPresent(options::where);
    return body.path("rewriteAll").asBoolean() ? options.rewriteAll() : options;
  }

  /** Empty for a member that is missing, null or the empty text. */
  Optional<String> text(String member) {
    JsonNode value = body.path(member);
    if (body.hasNonNull(member) && !value.isTextual()) {
      throw new BadRequestResponse("'" + member + "' must be a text.");
    }
    return Optional.ofNullable(value.textValue()).filter(text -> !text.isEmpty());
  }

  private List<String> texts(String member) {
    JsonNode list = body.path(member);
    if (!list.isArray() || !list.valueStream().allMatch(JsonNode::isTextual)) {
      throw new BadRequestResponse("'" + member + "' must be a list of texts.");
    }
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private static OptimizeOptions.Strategy strategy(String word) {
    return Arrays.stream(OptimizeOptions.Strategy.values())
        .filter(strategy -> strategy.name().equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(() -> new BadRequestResponse("the strategy is binpack, sort or zorder."));
  }
}
