package dev.tarn.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The scripts and styles that both the console and a table's page are made of. */
final class Assets {
  static final String D3 = "d3.js";
  static final String D3_LICENSE = "d3.txt";
  static final List<String> STYLES = List.of("theme.css", "page.css", "charts.css");

  private static final String D3_FOLDER = "/META-INF/resources/webjars/d3/7.9.0/";
  private static final Pattern NAME = Pattern.compile("[a-z0-9-]+\\.(js|css|html|txt)");

  private Assets() {}

  static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  static Optional<String> find(String name) {
    if (!isName(name)) {
      return Optional.empty();
    }
    String resource =
        switch (name) {
          case D3 -> D3_FOLDER + "dist/d3.min.js";
          case D3_LICENSE -> D3_FOLDER + "LICENSE";
          default -> name;
        };
    try (InputStream stream = Assets.class.getResourceAsStream(resource)) {
      return stream == null
          ? Optional.empty()
          : Optional.of(new String(stream.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String text(String name) {
    return find(name).orElseThrow();
  }

  /** A content security policy that allows scripts and styles from one source, and no more. */
  static String policy(String source) {
    return "default-src 'none'; script-src "
        + source
        + "; style-src "
        + source
        + "; img-src data:; base-uri 'none'; form-action 'none'"
        + "; require-trusted-types-for 'script'";
  }
}
