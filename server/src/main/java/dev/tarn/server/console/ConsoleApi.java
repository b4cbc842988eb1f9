package dev.tarn.server.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.FileListing;
import dev.tarn.OptimizeOptions;
import dev.tarn.Table;
import dev.tarn.Tarn;
import dev.tarn.catalog.Entry;
import dev.tarn.catalog.Level;
import dev.tarn.catalog.Name;
import dev.tarn.catalog.Page;
import dev.tarn.core.ByteSize;
import dev.tarn.core.TimelineEntry;
import dev.tarn.server.http.Api;
import dev.tarn.server.http.Bodies;
import dev.tarn.server.http.Failure;
import dev.tarn.server.http.Warehouses;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HttpResponseException;
import io.javalin.router.JavalinDefaultRoutingApi;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Answers the console's page. Every call is a POST: so a browser always says which origin it comes
 * from, and neither names nor filters get into a proxy's log.
 */
public final class ConsoleApi implements Api, AutoCloseable {
  private static final String CALLS = "/console/api/";
  private static final String START = "optimize";
  private static final int PAGE = 200;

  /** For reading a filter, which needs next to nothing. */
  private static final ByteSize FILTER_MEMORY = ByteSize.megabytes(256);

  private final Tarn tarn;
  private final Warehouses warehouses;
  private final Listings listings;
  private final OptimizeJobs jobs;

  public ConsoleApi(Tarn tarn, Warehouses warehouses, Consumer<String> log) {
    this.tarn = tarn;
    this.warehouses = warehouses;
    this.listings = new Listings(tarn.withMemoryLimit(FILTER_MEMORY).withThreads(1));
    this.jobs = new OptimizeJobs(tarn, log);
  }

  /** Whether a request is for the page itself, which holds no data and asks for the token. */
  public static boolean isForPage(Context request) {
    return ConsoleFiles.serves(request);
  }

  @Override
  public String prefix() {
    return "/console";
  }

  @Override
  public void mount(JavalinDefaultRoutingApi routes) {
    ConsoleFiles.mount(routes);
    Map.<String, Function<Question, JsonNode>>of(
            "children",
            this::children,
            "overview",
            this::overview,
            "files",
            this::files,
            "bounds",
            this::bounds,
            "opened",
            this::opened,
            "preview",
            this::preview,
            "progress",
            this::progress,
            START,
            this::start)
        .forEach((call, answer) -> routes.post(CALLS + call, request -> reply(request, answer)));
  }

  @Override
  public boolean onlyReads(Context request) {
    String path = request.path();
    return Stream.of("children", "overview", "files", "bounds", "opened", "preview", "progress")
        .anyMatch(call -> path.equals(CALLS + call));
  }

  @Override
  public void fail(Context request, Failure failure) {
    Bodies.write(request.status(failure.status()), object().put("message", failure.message()));
  }

  @Override
  public void close() {
    jobs.close();
  }

  private static void reply(Context request, Function<Question, JsonNode> answer) {
    String site = request.header("Sec-Fetch-Site");
    if (site != null && !site.equals("same-origin")) {
      throw new ForbiddenResponse("requests from the pages of another origin are refused.");
    } else if (!String.valueOf(request.contentType()).startsWith("application/json")) {
      // No form can send this type, and another site's script only with the server's consent.
      throw new HttpResponseException(415, "send the header 'Content-Type: application/json'.");
    }
    request.header("Cache-Control", "no-store");
    Bodies.write(request, answer.apply(new Question(Bodies.read(request))));
  }

  private JsonNode children(Question question) {
    Name parent = question.name();
    if (parent.level() == Level.TABLE) {
      throw new BadRequestResponse("a table has no names below it.");
    }
    List<Entry> entries =
        tarn.catalog().list(parent, new Page(question.text("after").orElse(""), PAGE + 1));
    ObjectNode json = object().put("more", entries.size() > PAGE);
    ArrayNode children = json.putArray("children");
    for (Entry entry : entries.subList(0, Math.min(PAGE, entries.size()))) {
      children
          .addObject()
          .put("name", entry.name().last())
          .put("format", entry.content().table().map(ref -> ref.format().title()).orElse(null));
    }
    return json;
  }

  private JsonNode overview(Question question) {
    Table table = tarn.table(table(question));
    List<TimelineEntry> timeline = table.timeline();
    ObjectNode json = OverviewJson.of(table, table.describe(), timeline);
    Rewrite.last(timeline).ifPresent(last -> OverviewJson.putComparison(json, last, true));
    return json;
  }

  private JsonNode files(Question question) {
    Entry table = table(question);
    return ListingJson.files(listings.read(table, question.version()), table.table().location());
  }

  private JsonNode bounds(Question question) {
    FileListing listing = listings.again(table(question), question.version());
    if (!listing.schema().leaves().containsKey(question.column())) {
      throw new BadRequestResponse(listing.schema().missing(question.column().toString()));
    }
    return ListingJson.bounds(listing, question.column());
  }

  /** A bit for each file, lowest first; the zeros at the end are left out. */
  private JsonNode opened(Question question) {
    String where = question.where().orElseThrow(() -> new BadRequestResponse("give a filter."));
    FileListing listing = listings.again(table(question), question.version());
    return object().put("opened", listing.opened(where).toByteArray());
  }

  private JsonNode preview(Question question) {
    Entry table = table(question);
    return OptimizeJob.json(tarn.table(table).optimize(options(table, question).dryRun()));
  }

  private JsonNode start(Question question) {
    Entry table = table(question);
    if (!warehouses.contains(table.table().location())) {
      throw new ForbiddenResponse(
          "the server rewrites nothing outside its warehouses. Use 'tarn optimize', or start the server with another --warehouse.");
    }
    return jobs.start(table, options(table, question)).json();
  }

  private JsonNode progress(Question question) {
    return jobs.latest(table(question))
        .map(OptimizeJob::json)
        .orElseGet(() -> object().put("state", "none"));
  }

  private OptimizeOptions options(Entry table, Question question) {
    // An optimize would run any SQL, so the filter first has to pass as a plain one.
    question.where().ifPresent(where -> listings.read(table, Optional.empty()).opened(where));
    return question.optimize();
  }

  private Entry table(Question question) {
    Name name = question.name();
    if (name.level() != Level.TABLE) {
      throw new BadRequestResponse("a table's name has four parts.");
    }
    return tarn.catalog().load(name);
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }
}
