package dev.tarn.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Explanation;
import dev.tarn.MaintainOptions;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.schema.Names;
import dev.tarn.server.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The console of {@code tarn serve}, as a user goes through it. */
class ConsoleTest {
  private static final String READ = "read-0123456789abcdef";
  private static final String WRITE = "write-0123456789abcdef";

  @TempDir Path folder;

  @Test
  void aUserSignsInFindsATableAndOptimizesIt() throws IOException {
    Browser browser = Browser.get();
    String name = "<b>a/b?c#d%\"'";
    try (TestServer server =
        new TestServer(folder, options -> options.readToken(READ).writeToken(WRITE))) {
      Table table =
          Pages.stripes(
              server.tarn().withWarehouse(server.warehouse().toString()),
              "sales." + Names.quote(name),
              new TableOptions());
      String filter = "x < 50 + 50";
      Explanation before = table.explain(filter);

      browser.open(server.uri());
      signIn(browser, "wrong");
      browser.awaitText("dialog", "not accepted");
      signIn(browser, READ);
      browser.tabTo(".tree a");
      browser.press(Keys.ENTER);
      browser.awaitText("h1", name);
      preview(browser);
      browser.find("#start").click();
      browser.awaitText("#optimize-status", "This token only reads");
      assertThat(browser.run("return document.activeElement.id")).isEqualTo("optimize-status");
      assertThat(table.explain(filter)).isEqualTo(before);

      browser.find("header > button:not(.skip)").click();
      signIn(browser, WRITE);
      browser.find(".panel");
      browser.type("#filter", filter);
      browser.awaitText(".verdict", Pages.verdict(before));
      preview(browser);
      browser.find("#start").click();
      browser.awaitText(".panel h3", "After");

      Explanation after = table.explain(filter);
      assertThat(after.rowsRead()).isLessThan(before.rowsRead());
      browser.awaitText(".panel:first-child .verdict", Pages.verdict(before));
      browser.awaitText(".panel:last-child .verdict", Pages.verdict(after));
      browser.awaitText("#optimize-status", "rewrote 4 files");
      browser.screenshot("console");

      browser.type("#filter", "nobody = 1");
      browser.awaitText("#filter-problem", "nobody");
      assertThat(browser.text(".verdict")).doesNotContain("Opens");
      assertThat(
              browser.run(
                  "return [location, document.cookie, ...performance.getEntries().map(e => e.name)].join(' ')"))
          .asString()
          .contains("/console/api/optimize")
          .doesNotContain(WRITE)
          .doesNotContainPattern("https?://(?!127\\.0\\.0\\.1:)");
      assertThat(browser.errors()).allMatch(line -> line.matches(".*status of 40[013].*"));
      assertThat(server.log()).isEmpty();
    }
  }

  @Test
  void aDesignIsCheckedAndMaintenanceIsOnRecord() throws IOException {
    Browser browser = Browser.get();
    try (TestServer server = new TestServer(folder)) {
      Tarn tarn = server.tarn().withWarehouse(server.warehouse().toString());
      Pages.stripes(tarn, "sales.`<i>orders`", new TableOptions());
      tarn.maintain(new MaintainOptions());

      browser.open(server.uri().resolve("/#/design"));
      browser.find("#example").click();
      browser.find("#check").click();
      browser.awaitText("#findings", "config validated");
      assertThat(browser.text("#sql")).contains("INSERT INTO");

      browser.run("design.value = design.value.replace('key: [region]', 'key: [nowhere]')");
      browser.find("#check").click();
      browser.awaitText("#findings", "names nowhere, which is not a column");
      assertThat(browser.text("#sql")).isEmpty();

      browser.find("a[href='#/maintenance']").click();
      browser.awaitText("#runs td", "sales.<i>orders\noptimized\n4 files");
      assertThat(browser.errors()).isEmpty();
    }
  }

  @Test
  void aRunThatBreaksOffIsShown() throws IOException {
    Browser browser = Browser.get();
    MaintainOptions missing = new MaintainOptions().folder(folder + "/missing");
    try (TestServer server =
        new TestServer(folder, options -> options.maintain(missing, Duration.ofHours(1)))) {
      browser.await(() -> !server.log().isEmpty(), () -> "the first run");

      browser.open(server.uri().resolve("/#/maintenance"));

      browser.awaitText("#runs .problem", "there is no folder");
      assertThat(browser.text("#runs .hint")).contains("1 hour between runs");
      assertThat(server.get("/metrics").text())
          .contains("runs_total{status=\"broken\"} 1.0", "runs_total{status=\"finished\"} 0.0");
    }
  }

  private static void signIn(Browser browser, String token) {
    browser.find("#token").sendKeys(token, Keys.ENTER);
  }

  private static void preview(Browser browser) {
    assertThat(browser.find("#start").isEnabled()).isFalse();
    browser.find("#rewrite-all").click();
    browser.type("#optimize-columns", "x, y");
    browser.type("#file-size", "4KB" + Keys.ENTER);
    browser.awaitText("#optimize-status", "would rewrite 4 files");
  }
}
