package dev.tarn.storage;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;

/** How S3 and WebHDFS are reached. Give it to {@link Stores#standard(StoreOptions)}. */
public final class StoreOptions {
  private static final int MAX_RETRIES = 100;

  int retries = 4;
  Consumer<String> log = line -> {};
  @Nullable S3Client s3Client;
  Optional<Boolean> s3PathStyle = Optional.empty();
  Optional<Location> s3Root = Optional.empty();
  String webHdfsUser = System.getProperty("user.name");
  Optional<String> webHdfsToken = Optional.empty();
  final Map<String, String> webHdfsHeaders = new LinkedHashMap<>();
  final Set<String> webHdfsHosts = new HashSet<>();

  /** The options that variables such as {@code TARN_WEBHDFS_USER} give. */
  public static StoreOptions from(Map<String, String> environment) {
    StoreOptions options = new StoreOptions();
    Function<String, Optional<String>> variable =
        name -> Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    variable
        .apply("TARN_STORAGE_RETRIES")
        .ifPresent(text -> options.retries(text.matches("\\d{1,3}") ? Integer.parseInt(text) : -1));
    variable.apply("TARN_STORAGE_DEBUG").ifPresent(on -> options.log(System.err::println));
    variable.apply("TARN_S3_PATH_STYLE").map(Boolean::valueOf).ifPresent(options::s3PathStyle);
    variable.apply("HADOOP_USER_NAME").ifPresent(options::webHdfsUser);
    variable.apply("TARN_WEBHDFS_USER").ifPresent(options::webHdfsUser);
    variable.apply("TARN_WEBHDFS_TOKEN").ifPresent(options::webHdfsToken);
    variable
        .apply("TARN_WEBHDFS_HOSTS")
        .ifPresent(hosts -> options.webHdfsHosts(hosts.strip().split("\\s*,\\s*")));
    for (String line : variable.apply("TARN_WEBHDFS_HEADERS").orElse("").lines().toList()) {
      int colon = line.indexOf(':');
      options.webHdfsHeader(
          line.substring(0, Math.max(0, colon)), line.substring(colon + 1).strip());
    }
    return options;
  }

  /** How often a request is repeated after a passing fault; 4 unless set. */
  public StoreOptions retries(int count) {
    if (count < 0 || count > MAX_RETRIES) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the number of storage retries (TARN_STORAGE_RETRIES) must be from 0 to "
              + MAX_RETRIES
              + ".");
    }
    retries = count;
    return this;
  }

  /** Gets a line for each remote request, with its method and address and nothing else. */
  public StoreOptions log(Consumer<String> lines) {
    log = lines;
    return this;
  }

  /** Uses the caller's client, with its own retries besides these, and never closes it. */
  public StoreOptions s3Client(S3Client client) {
    s3Client = client;
    return this;
  }

  /** Whether the bucket goes in the path; by default it does when an endpoint is set. */
  public StoreOptions s3PathStyle(boolean pathStyle) {
    s3PathStyle = Optional.of(pathStyle);
    return this;
  }

  /** Resolves tables' relative paths under a prefix, and refuses every other bucket. */
  public StoreOptions s3Root(String bucket, String prefix) {
    s3Root = Optional.of(new Location("s3://" + bucket + "/" + prefix));
    return this;
  }

  /** The name to give when there is no token; by default that of the process's user. */
  public StoreOptions webHdfsUser(String name) {
    webHdfsUser = name;
    return this;
  }

  /** A delegation token, in Hadoop's URL-safe text. */
  public StoreOptions webHdfsToken(String token) {
    webHdfsToken = Optional.of(token);
    return this;
  }

  /** A header for the name node or gateway, such as {@code Authorization}. */
  public StoreOptions webHdfsHeader(String name, String value) {
    if (!name.matches("[\\w-]+") || !value.matches("[\\x20-\\x7e]+")) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "a WebHDFS header (TARN_WEBHDFS_HEADERS) is malformed. Give each as one line, 'Name: value'.");
    }
    webHdfsHeaders.put(name, value);
    return this;
  }

  /**
   * The hosts, as {@code host:port}, that get the token and the headers. Unless set, only the first
   * host that is reached does.
   */
  public StoreOptions webHdfsHosts(String... hosts) {
    webHdfsHosts.addAll(List.of(hosts));
    return this;
  }
}
