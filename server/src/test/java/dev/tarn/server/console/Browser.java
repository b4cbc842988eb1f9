package dev.tarn.server.console;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** One headless Chromium for all tests, which can reach nothing but loopback. */
final class Browser {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** Selenium warns that it lacks this Chromium's DevTools protocol, which no test uses. */
  private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

  private static Browser shared;

  private final ChromeDriver driver;

  private Browser() {
    SELENIUM.setLevel(Level.SEVERE);
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(program("chromium"))
            .addArguments(
                "--headless",
                "--window-size=1400,1100",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--no-proxy-server",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-dev-shm-usage",
                "--disable-gpu",
                "--disable-quic",
                "--disable-sync");
    if (System.getProperty("user.name").equals("root")) {
      // Chromium's sandbox does not start as root.
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(program("chromedriver"))
                .build(),
            options);
    driver.manage().timeouts().scriptTimeout(PATIENCE).implicitlyWait(PATIENCE);
    Runtime.getRuntime().addShutdownHook(new Thread(driver::quit));
  }

  /** Skips the test where Chromium is missing, except in CI. */
  static synchronized Browser get() {
    if (shared == null) {
      shared = new Browser();
    }
    return shared;
  }

  private static File program(String name) {
    String missing = name + " is not installed (apt-get install chromium chromium-driver)";
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, name))
        .filter(File::canExecute)
        .findFirst()
        .orElseGet(
            () -> {
              if (Boolean.parseBoolean(System.getenv("CI"))) {
                throw new AssertionError(missing);
              }
              System.err.println("Skipping a test: " + missing);
              return Assumptions.abort(missing);
            });
  }

  void open(URI address) {
    driver.get("about:blank");
    errors();
    driver.get(address.toString());
  }

  void open(TablePage page, Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      page.writeTo(out);
    }
    open(file.toUri());
  }

  /** Waits for the element to be there. */
  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** Replaces what a field holds. */
  void type(String selector, String text) {
    find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
  }

  /** Sends keys to whatever has the focus. */
  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Moves the focus to an element by the Tab key alone. */
  void tabTo(String selector) {
    find(selector);
    for (int i = 0; i < 100; i++) {
      if (run("return document.activeElement.matches(arguments[0])", selector).equals(true)) {
        return;
      }
      press(Keys.TAB);
    }
    throw new AssertionError("the Tab key does not reach " + selector);
  }

  /** The text of all matching elements, a line each. */
  String text(String selector) {
    return (String)
        run(
            "return Array.from(document.querySelectorAll(arguments[0]), e => e.textContent).join('\\n')",
            selector);
  }

  void awaitText(String selector, String wanted) {
    await(() -> text(selector).contains(wanted), () -> wanted + " in: " + text(selector));
  }

  void await(BooleanSupplier condition, Supplier<String> what) {
    Instant end = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(end)) {
        throw new AssertionError("waited in vain for " + what.get() + "; errors: " + errors());
      }
      run("await new Promise(done => setTimeout(done, 50))");
    }
  }

  /** Runs the body of an async function. */
  Object run(String script, Object... arguments) {
    return driver.executeScript("return (async () => {" + script + "})()", arguments);
  }

  /** What the page has logged since the last call: exceptions, failed loads and policy breaches. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
        .map(LogEntry::getMessage)
        .toList();
  }

  /** Leaves a picture in target/screenshots, for people to look at. */
  void screenshot(String name) throws IOException {
    Path folder = Files.createDirectories(Path.of("target", "screenshots"));
    Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
  }
}
