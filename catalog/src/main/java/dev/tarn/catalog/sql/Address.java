package dev.tarn.catalog.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * A JDBC URL with its parameters taken out, since drivers and pools quote URLs in their logs and
 * errors, and parameters hold passwords.
 */
final class Address {
  private final Dialect dialect;
  private final String url;
  private final Properties settings = new Properties();

  private Address(Dialect dialect, String url) {
    this.dialect = dialect;
    this.url = url;
    settings.putAll(dialect.settings());
  }

  static Address of(Path file) {
    return new Address(Dialect.SQLITE, "jdbc:sqlite:" + file.toAbsolutePath().toUri());
  }

  static Address parse(String text) {
    String[] halves = text.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:").split("\\?", 2);
    String url = halves[0];
    Dialect dialect =
        Stream.of(Dialect.values())
            .filter(known -> url.startsWith("jdbc:" + known.id() + ":"))
            .findFirst()
            .orElseThrow(() -> refusal("is of no database that Tarn knows"));
    if (dialect == Dialect.SQLITE) {
      if (url.equals("jdbc:sqlite:") || url.contains(":memory:") || text.contains("mode=memory")) {
        throw refusal("names no file");
      }
    } else if (!url.matches("jdbc:[a-z:]+//[\\w.,:\\[\\]-]+/[^@;&=]+")) {
      throw refusal("does not end in //HOST/DATABASE and parameters");
    }
    Address address = new Address(dialect, url);
    if (halves.length > 1 && !halves[1].isEmpty()) {
      Stream.of(halves[1].split("&")).forEach(address::set);
    }
    return address;
  }

  private void set(String parameter) {
    String[] pair = parameter.split("=", 2);
    String value = pair.length > 1 ? pair[1] : "";
    try {
      // Of these drivers, only PostgreSQL's unescapes.
      settings.put(
          pair[0], dialect == Dialect.POSTGRESQL ? URLDecoder.decode(value, UTF_8) : value);
    } catch (IllegalArgumentException e) {
      throw refusal("has a parameter with a bare %, which is written %25");
    }
  }

  private static TarnException refusal(String fault) {
    return new TarnException(
        ErrorCode.INVALID_USAGE,
        "the catalog's URL "
            + fault
            + ". Write jdbc:sqlite:FILE, or jdbc:postgresql://HOST/DATABASE?user=U&password=P, or the same with mariadb or mysql.");
  }

  Dialect dialect() {
    return dialect;
  }

  Properties settings() {
    return settings;
  }

  /** Holds no secret. */
  String url() {
    return url;
  }
}
