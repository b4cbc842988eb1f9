package dev.tarn.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.TableOptions;
import dev.tarn.server.Reply;
import dev.tarn.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the console's routes refuse. */
class ConsoleApiTest {
  private static final String READ = "read-0123456789abcdef";
  private static final String WRITE = "write-0123456789abcdef";
  private static final String ORDERS = "'name':['default','default','sales','orders']";

  @TempDir static Path folder;
  private static TestServer server;

  @BeforeAll
  static void start() {
    server = new TestServer(folder, options -> options.readToken(READ).writeToken(WRITE));
    Pages.load(
        server.tarn().withWarehouse(server.warehouse().toString()),
        "sales.orders",
        "id,at,city\n1,2026-01-01 00:00:00,Oslo\n",
        new TableOptions().property("my.password", "hush-hush"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static Reply call(String token, String what, String members, String... headers) {
    String[] all =
        Stream.concat(Stream.of("Authorization", "Bearer " + token), Stream.of(headers))
            .toArray(String[]::new);
    return server.send("POST", "/console/api/" + what, "{" + members + "}", all);
  }

  @Test
  void onlyThePageItselfNeedsNoToken() {
    Reply page = server.get("/");

    assertThat(page.status()).isEqualTo(200);
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
    assertThat(server.get("/console/d3.js").status()).isEqualTo(200);
    assertThat(server.get("/console/missing.js").status()).isEqualTo(404);
    assertThat(server.get("/console/Assets.class").status()).isEqualTo(401);
    assertThat(server.get("/console/api/overview").status()).isEqualTo(401);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "children",
        "overview",
        "files",
        "bounds",
        "opened",
        "preview",
        "progress",
        "optimize"
      })
  void everyCallNeedsATokenAndTheServersOwnOrigin(String what) {
    assertThat(call("wrong", what + "?token=" + WRITE, ORDERS).status()).isEqualTo(401);
    assertThat(call(WRITE, what, ORDERS, "Origin", "http://127.0.0.1:1").status()).isEqualTo(403);
    assertThat(call(WRITE, what, ORDERS, "Sec-Fetch-Site", "same-site").status()).isEqualTo(403);
    assertThat(call(WRITE, what, "'name':'" + folder + "'").status()).isEqualTo(400);
  }

  @Test
  void theReadTokenPreviewsAndStartsNothing() {
    assertThat(call(READ, "preview", ORDERS + ",'rewriteAll':true").json().get("rewrittenFiles"))
        .hasToString("1");
    assertThat(call(READ, "optimize", ORDERS).status()).isEqualTo(403);
    assertThat(call(READ, "optimize/", ORDERS).status()).isEqualTo(403);
    assertThat(call(READ, "progress", ORDERS).json().get("state").asText()).isEqualTo("none");
    assertThat(call(READ, "overview", ORDERS).text())
        .contains("my.password")
        .doesNotContain("hush-hush");
  }

  @Test
  void aTableOutsideTheWarehousesIsNotRewritten() {
    Pages.load(
        server.tarn().withWarehouse(folder + "/elsewhere"),
        "sales.far",
        "a\n1\n",
        new TableOptions());

    Reply reply = call(WRITE, "optimize", ORDERS.replace("orders", "far"));

    assertThat(reply.status()).isEqualTo(403);
    assertThat(reply.text()).contains("outside its warehouses");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id = (select cast(content as int) from read_text($$FILE$$))",
        "exists (select 1 from read_csv($$FILE$$))",
        "true group by cube (id, city)",
        "true union all select cast(content as int) from read_text($$FILE$$)",
        "true; select 1",
        "id = length(repeat($$x$$, 2000000000))",
        "id = cast(current_setting($$temp_directory$$) as int)"
      })
  void aFilterReadsNoFileAndRunsNoQuery(String filter) throws IOException {
    Path file = Files.writeString(folder.resolve("private.csv"), "hush-hush");
    String where = ",'where':'" + filter.replace("FILE", file.toString()) + "'";

    for (String what : List.of("opened", "preview", "optimize")) {
      Reply reply = call(WRITE, what, ORDERS + where);
      assertThat(reply.status()).isEqualTo(400);
      assertThat(reply.text()).containsAnyOf("cannot hold", "exactly one").doesNotContain("hush");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "`at` < now() + interval 100 years",
        "`at` >= date_trunc($$year$$, date $$2026-03-01$$) and `at` < current_date + 36500",
        "lower(city) like $$o%$$ and id::decimal(10,2) = -(-1)",
        "coalesce(id, 0) in (1, 2) and starts_with(city, $$Os$$)"
      })
  void everydayFiltersPass(String filter) {
    assertThat(call(READ, "opened", ORDERS + ",'where':'" + filter + "'").json())
        .isEqualTo(Reply.json("{'opened':'AQ=='}"));
  }
}
