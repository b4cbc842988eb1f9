package dev.tarn.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Explanation;
import dev.tarn.MadeUpFiles;
import dev.tarn.OptimizeOptions;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.ByteSize;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.format.ColumnStats;
import dev.tarn.format.DataFile;
import dev.tarn.format.Partition;
import dev.tarn.schema.ColumnPath;
import dev.tarn.schema.Names;
import dev.tarn.schema.Schema;
import dev.tarn.schema.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.Keys;

/** The page of {@code tarn describe --html}, opened from a file. */
class TablePageTest {
  /** The share of the first map's pixels that have the colour of opened files. */
  private static final String LIT =
      """
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      const canvas = document.querySelector("canvas");
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((red, i) => i % 4 === 0 && red > data[i + 2] + 100).length * 4 / data.length;
      """;

  @TempDir Path folder;
  private Browser browser;
  private Tarn tarn;

  @BeforeEach
  void start() {
    browser = Browser.get();
    tarn = Tarn.open().withHome(folder);
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void bothSidesOfTheLastOptimizeAgreeWithExplain(Format format) throws IOException {
    Table table = Pages.stripes(tarn, folder + "/t", new TableOptions().format(format));
    String filter = "x < 100 and y > 600";
    Explanation before = table.explain(filter);
    table.optimize(
        new OptimizeOptions().columns("x", "y").targetFileSize(ByteSize.parse("4KB")).rewriteAll());
    Explanation after = table.explain(filter);

    open(TablePage.of(table));
    browser.type("#filter", filter);

    browser.awaitText(".panel:first-child .verdict", Pages.verdict(before));
    browser.awaitText(".panel:last-child .verdict", Pages.verdict(after));
    assertThat(after.rowsRead()).isLessThan(before.rowsRead());
    assertThat(browser.text("#sizes rect.before")).isNotEmpty();
    assertThat(browser.text("#sizes rect.after")).isNotEmpty();
    assertThat(browser.text("#timeline tbody tr").lines()).hasSameSizeAs(table.timeline());
    assertThat(browser.run("return performance.getEntriesByType('resource').length")).isEqualTo(0L);
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void theKeyboardReachesTheFilterTheMapTheFilesAndTheTheme() throws IOException {
    open(TablePage.of(Pages.stripes(tarn, folder + "/t", new TableOptions())));

    browser.tabTo("#theme");
    String paper = browser.find("body").getCssValue("background-color");
    browser.press(Keys.ENTER);
    assertThat(browser.find("body").getCssValue("background-color")).isNotEqualTo(paper);

    browser.tabTo("#filter");
    assertThat(lit()).isZero();
    browser.press("y < 500");
    browser.awaitText(".verdict", "Opens 1 of 4 files");
    assertThat(lit()).isBetween(0.24, 0.26);
    browser.screenshot("dark");

    browser.tabTo("canvas");
    browser.press("+", "+");
    assertThat(lit()).isZero();
    browser.press(Keys.ARROW_DOWN.toString().repeat(10));
    assertThat(lit()).isGreaterThan(0.99);
    browser.press("0");
    assertThat(lit()).isBetween(0.24, 0.26);

    browser.tabTo(".file-list summary");
    browser.press(Keys.ENTER);
    browser.tabTo(".file-list tbody tr");
    assertThat(browser.text(".file-list td")).contains("0 to 499");
    assertThat(browser.find(".marker").isDisplayed()).isTrue();
    browser.run("localStorage.clear()");
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void hostileNamesAndValuesStayTextAndSecretsStayOut() throws IOException {
    String markup = "</script><img src=x onerror=window.hit=1>'";
    String backwards = "\u202eשלום" + "w".repeat(200);
    String name = "`<!--`." + Names.quote(markup);
    Pages.load(
        tarn,
        name,
        markup
            + ","
            + backwards
            + ",__proto__\n"
            + markup
            + ",1,1\n"
            + "z".repeat(5_000)
            + ",2,2\n",
        new TableOptions()
            .zorderBy(markup, backwards)
            .property("note" + markup, markup)
            .property("s3.secret-access-key", "hush-hush"));

    open(TablePage.of(tarn.table(name)));
    browser.type("#filter", Names.quote(markup) + " < '<'");

    browser.awaitText(".verdict", "Opens 0 of 1 file");
    browser.find(".file-list summary").click();
    browser.type("#filter", "__proto__ = 1");
    browser.awaitText(".file-list td", markup);
    assertThat(browser.text("h1, .tree a, #columns td:first-child").lines())
        .filteredOn(line -> line.contains(markup))
        .hasSize(3);
    assertThat(browser.text("main")).contains("\\u202eשלום").doesNotContain("\u202e");
    assertThat(browser.run("return [window.hit, document.images.length].join()")).isEqualTo(",0");
    assertThat(browser.run("return document.body.scrollWidth <= innerWidth")).isEqualTo(true);
    assertThat(browser.text("#properties")).contains("s3.secret-access-key(hidden)");
    assertThat(
            browser.run(
                "return JSON.stringify(await (await import('tarn/packed.js')).packedTable())"))
        .asString()
        .contains("s3.secret-access-key")
        .doesNotContain("hush-hush");
    assertThat(browser.errors()).isEmpty();
    browser.screenshot("hostile");
  }

  @Test
  void boundsKeepDigitsThatADoubleWouldLose() throws IOException {
    String table = folder + "/t";
    tarn.create(table, Schema.parse("id bigint, price decimal(38,10)"), new TableOptions());
    String price = "1234567890123456789012345678.000000000";
    for (int i = 6; i <= 7; i++) {
      Pages.load(
          tarn, table, "id,price\n922337203685477580" + i + "," + price + i, new TableOptions());
    }

    open(TablePage.of(tarn.table(table)));
    browser.find(".file-list summary").click();
    browser.type("#filter", "id = 9223372036854775806");
    browser.awaitText(".verdict", "Opens 1 of 2 files");

    assertThat(browser.text(".file-list td")).contains("9223372036854775806\n" + price + "6");
    assertThat(lit()).isBetween(0.24, 0.26);
    browser.type("#filter", "price > " + price + "6");
    browser.awaitText(".file-list td", "9223372036854775807\n" + price + "7");
    browser.screenshot("digits");
  }

  @Test
  void aHundredThousandFilesTakeNoMoreElementsThanAFew() throws IOException {
    List<DataFile> grid = IntStream.range(0, 100_000).mapToObj(TablePageTest::cell).toList();
    try (MadeUpFiles files = new MadeUpFiles(tarn, Schema.parse("x bigint, y bigint"), grid)) {
      open(Pages.of(tarn, folder, files));
    }
    browser.find(".file-list summary").click();
    browser.type("#filter", "x < 1000");

    browser.awaitText(".verdict", "Opens 25,000 of 100,000 files");
    assertThat(lit()).isBetween(0.24, 0.26);
    assertThat((Long) browser.run("return document.querySelectorAll('*').length"))
        .isLessThan(1_000);
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void anOutlierDoesNotPressTheOtherFilesAgainstTheEdge() throws IOException {
    List<DataFile> cells = IntStream.of(0, 1, 2, 3, 399).mapToObj(TablePageTest::cell).toList();
    try (MadeUpFiles files = new MadeUpFiles(tarn, Schema.parse("x bigint, y bigint"), cells)) {
      open(Pages.of(tarn, folder, files));
    }
    browser.type("#filter", "x < 100");
    browser.awaitText(".verdict", "Opens 4 of 5 files");
    assertThat(lit()).isGreaterThan(0.7);

    browser.find("#evenly").click();
    browser.await(() -> lit() < 0.05, () -> "the map to scale");
  }

  @Test
  void aTableWithoutFilesSaysSo() throws IOException {
    open(TablePage.of(tarn.create(folder + "/t", Schema.parse("a int"), new TableOptions())));

    browser.awaitText("#map", "There is nothing to draw");
    assertThat(browser.errors()).isEmpty();
  }

  private static DataFile cell(int number) {
    Function<Integer, ColumnStats> tenFrom =
        low -> new ColumnStats(new Value.Int(low), new Value.Int(low + 9), 0L, null);
    return new DataFile(
        new Location("/t/" + number),
        100,
        1_000 + number,
        Partition.NONE,
        Map.of(
            ColumnPath.of("x"), tenFrom.apply(number % 400 * 10),
            ColumnPath.of("y"), tenFrom.apply(number / 400 * 10)),
        DataFile.Pending.NONE);
  }

  private double lit() {
    return ((Number) browser.run(LIT)).doubleValue();
  }

  private void open(TablePage page) throws IOException {
    browser.open(page, folder.resolve("page.html"));
    browser.find(".panels[aria-busy=false]");
  }
}
