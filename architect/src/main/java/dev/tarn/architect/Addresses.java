package dev.tarn.architect;

import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import dev.tarn.schema.Names;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Reads the paths and addresses of a design. No finding repeats one that may hold a secret. */
final class Addresses {
  private static final Pattern SCHEME = Pattern.compile("(?s)([a-zA-Z][a-zA-Z0-9+.-]*):/.*");
  private static final Pattern USER_INFO =
      Pattern.compile(
          "(?:^|:)//[^/]*@|://[^/:]*+:(?!\\d*+(?:/|$))[^@]*+@|(?i:^s3[an]?)://[^/:]*+:[^@]*+@|^[^/:@]++:[^/@]++@");
  private static final Pattern AZURE =
      Pattern.compile(
          "(?i)^(abfss?|wasbs?)://[a-z0-9-]+@(?=[a-z0-9]+\\.(dfs|blob)\\.core\\.windows\\.net(/|$))");
  private static final Pattern SECRET_PARAMETER =
      Pattern.compile(
          "(?i)[?#&;](sig|[^=?#&;/]{0,80}(key|auth|credential|passw|pwd|secret|signature|token)[^=?#&;/]{0,80})=|/[^=/]{0,80}(passw(or)?d|secret|(secret|access|api)[._-]?(key|token))=");
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "<[^<>]*+>|\\$[{(]|\\{\\{|\\{\\w++}|%[A-Z_]{3,}+%|(^|/)\\$[A-Za-z_]|\\$[A-Z_]{2}|^~|(?i:(^|/)(tbd|todo|change_?me)(/|$))|(?<![A-Za-z])(TBD|TODO)(?![A-Za-z])");
  private static final Pattern OTHER_STORE =
      Pattern.compile("(?i)(hdfs|gs|abfss?|wasbs?|oss)://[\\w.:@-]+(/.*)?");
  private static final Pattern MISTYPED =
      Pattern.compile("(?is)(s3[an]?|gs|abfss?|wasbs?|oss|(web)?hdfs|file|jdbc)(//|:[^/]).*");
  private static final Pattern OBJECT_STORE =
      Pattern.compile("(?is)(s3[an]?|gs|abfss?|wasbs?|oss)://.*");

  private final UnaryOperator<String> absolute;

  /**
   * @param absolute gives the whole path of a relative one
   */
  Addresses(UnaryOperator<String> absolute) {
    this.absolute = absolute;
  }

  /** A text that must be given, and be neither a placeholder nor the carrier of a secret. */
  static Optional<String> value(Section at, String name, String what) {
    at.require(name, Code.LOAD_BEARING_VALUE_REQUIRED, "Give " + what + ".");
    Optional<String> given = at.text(name);
    String text = given.orElse("");
    if (holdsSecret(text)) {
      at.report(
          Code.LOAD_BEARING_VALUE_REQUIRED,
          name,
          name + " holds credentials, which would end up in the SQL and in Flink's logs.",
          "Give "
              + what
              + " without them, and put them in the environment or in Flink's configuration.");
      at.report(
          Code.SECRET_REDACTED,
          name,
          "The value of " + name + " is left out of these findings.",
          "If the file was shared, replace the secret.");
      return Optional.empty();
    } else if (PLACEHOLDER.matcher(text).find()) {
      at.report(
          Code.LOAD_BEARING_VALUE_REQUIRED,
          name,
          name + " holds a placeholder, and nothing fills in <...>, ${...}, ~ or TBD.",
          "Give " + what + " in full.");
      return Optional.empty();
    }
    return given;
  }

  static boolean holdsSecret(String text) {
    return USER_INFO.matcher(AZURE.matcher(text).replaceFirst("$1://")).find()
        || SECRET_PARAMETER.matcher(text).find();
  }

  /** A whole address, with no dots or doubled slashes; a local one is a plain absolute path. */
  Optional<String> path(Section at, String name, String what) {
    return value(at, name, what).flatMap(text -> resolve(at, name, text));
  }

  private Optional<String> resolve(Section at, String name, String text) {
    if (text.matches(".*[?*\\\\\\t].*") || (SCHEME.matcher(text).matches() && text.contains("#"))) {
      at.report(
          Code.LOCATION_UNSUPPORTED,
          name,
          name
              + " has a query, fragment, wildcard, tab or backslash, which Flink would not read as meant.",
          "Name one folder or file, with / between the parts.");
      return Optional.empty();
    } else if (MISTYPED.matcher(text).matches()) {
      at.report(
          Code.LOCATION_UNSUPPORTED,
          name,
          name + " starts like the address of a store, but would be a local folder.",
          "Write the scheme with ://, or start a local path with ./.");
      return Optional.empty();
    } else if (OTHER_STORE.matcher(text).matches() && !text.matches(".*/\\.\\.?(/.*)?")) {
      int end = text.indexOf("://") + 3;
      return Optional.of(
          Names.fold(text.substring(0, end))
              + text.substring(end).replaceAll("/+", "/").replaceFirst("/$", ""));
    }
    try {
      return Optional.of(
          Location.parse(
                  text.startsWith("/") || SCHEME.matcher(text).matches()
                      ? text
                      : absolute.apply(text))
              .toString());
    } catch (TarnException e) {
      at.report(
          Code.LOCATION_UNSUPPORTED,
          name,
          name + " is not an address on a known store.",
          "Use a local path, or s3://, s3a:// or webhdfs:// with a bucket or host; stock connectors also take hdfs://, gs://, abfs://, wasb:// and oss://.");
      return Optional.empty();
    }
  }

  /** Empty on a store that only Flink reaches. */
  static Optional<Location> inTarn(String address) {
    return OTHER_STORE.matcher(address).matches()
        ? Optional.empty()
        : Optional.of(Location.parse(address));
  }

  static boolean isOnObjectStore(String address) {
    return OBJECT_STORE.matcher(address).matches();
  }

  /** With a scheme, so that a cluster's default file system does not decide. */
  static String uri(String address) {
    return address.startsWith("/") ? "file://" + address : address;
  }

  /** Whether they are the same folder, or one is inside the other. */
  static boolean overlap(String one, String other) {
    return folder(one).startsWith(folder(other)) || folder(other).startsWith(folder(one));
  }

  private static String folder(String address) {
    return inTarn(address).map(Location::canonical).orElse(address).replaceFirst("/?$", "/");
  }
}
