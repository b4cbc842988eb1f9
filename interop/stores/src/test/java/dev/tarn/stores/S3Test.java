package dev.tarn.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.LoadOptions;
import dev.tarn.OptimizeOptions;
import dev.tarn.Table;
import dev.tarn.TableOptions;
import dev.tarn.Tarn;
import dev.tarn.core.ByteSize;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Format;
import dev.tarn.core.Location;
import dev.tarn.servers.LoopbackServer;
import dev.tarn.storage.ForwardingStore;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Store;
import dev.tarn.storage.StoreOptions;
import dev.tarn.storage.Stores;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

class S3Test extends TableContract {
  private LoopbackServer server;
  private Path objects;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    server = LoopbackServer.s3(folder);
    objects = folder.resolve(LoopbackServer.BUCKET);
    server.awsSettings().forEach(System::setProperty);
  }

  @AfterAll
  void stop() {
    server.close();
  }

  @Override
  Location at(String path) {
    return new Location("s3://" + LoopbackServer.BUCKET + "/" + path);
  }

  @Override
  void fill(Location folder, List<String> names) throws IOException {
    for (String name : names) {
      Files.createFile(Files.createDirectories(objects.resolve(folder.key())).resolve(name));
    }
  }

  @Override
  Route losingOneReply(StoreOptions options) {
    AtomicBoolean lost = new AtomicBoolean();
    ExecutionInterceptor loser =
        new ExecutionInterceptor() {
          @Override
          public void afterTransmission(Context.AfterTransmission call, ExecutionAttributes more) {
            if (!lost.getAndSet(true)) {
              throw SdkClientException.create("lost", new IOException("connection reset"));
            }
          }
        };
    return new Route(new Storage(Stores.standard(options.s3Client(client(loser).build()))), at(""));
  }

  private S3ClientBuilder client(ExecutionInterceptor... interceptors) {
    return S3Client.builder()
        .httpClientBuilder(Apache5HttpClient.builder())
        .endpointOverride(URI.create("http://" + server.authority()))
        .region(Region.US_EAST_1)
        .forcePathStyle(true)
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .overrideConfiguration(
            call ->
                call.retryStrategy(AwsRetryStrategy.doNotRetry())
                    .executionInterceptors(List.of(interceptors)));
  }

  private Tarn through(S3ClientBuilder client, StoreOptions options) {
    return tarn.withStore(Stores.standard(options.s3Client(client.build())));
  }

  @Test
  void aStoreThatIgnoresConditionsIsReadButNotWritten() {
    String path = at("careless").path();
    tarn.load(path, rides(0, 5, 1), as(Format.DELTA));
    List<Storage.Entry> before = storage.walk(at("careless"));
    ExecutionInterceptor forgetful =
        new ExecutionInterceptor() {
          @Override
          public SdkHttpRequest modifyHttpRequest(
              Context.ModifyHttpRequest call, ExecutionAttributes more) {
            return call.httpRequest().toBuilder().removeHeader("If-None-Match").build();
          }
        };
    Tarn careless = through(client(forgetful), new StoreOptions());
    assertFails(
        ErrorCode.UNSUPPORTED,
        () -> careless.load(path, rides(5, 9, 1), new LoadOptions()),
        "put-if-absent");
    assertFails(
        ErrorCode.UNSUPPORTED, () -> careless.table(path).vacuum(Duration.ZERO), "put-if-absent");
    assertThat(storage.walk(at("careless"))).isEqualTo(before);
    assertThat(query(careless.table(path), "SELECT count(*) FROM t")).containsExactly("5");
  }

  @Test
  void aRootResolvesRelativePathsAndRefusesTheRest() {
    Tarn rooted = through(client(), new StoreOptions().s3Root(LoopbackServer.BUCKET, "team/"));
    rooted.load("trips", rides(0, 5, 1), new LoadOptions());
    // The other spelling is the same table, not a moved copy.
    String other = "s3a://" + LoopbackServer.BUCKET + "/team/trips";
    tarn.load(other, rides(5, 9, 1), new LoadOptions());
    assertThat(tarn.table(other).vacuum(Duration.ZERO).files())
        .noneMatch(file -> file.name().endsWith(".parquet"));
    assertThat(query(rooted.table("trips"), "SELECT sum(id) FROM t")).containsExactly("36");
    assertFails(
        ErrorCode.INVALID_USAGE, () -> rooted.table("s3://other/trips"), "only one allowed");
    assertFails(ErrorCode.INVALID_USAGE, () -> rooted.table("../trips"), "leads out");
  }

  @Test
  void aMissingBucketARefusalAndADeadHostDiffer() throws IOException {
    assertFails(
        ErrorCode.BUCKET_NOT_FOUND, () -> tarn.table("s3://nothing/t"), "no bucket nothing");
    S3ClientBuilder stranger =
        client()
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("who", "wrong")));
    assertFails(
        ErrorCode.ACCESS_DENIED,
        () -> through(stranger, new StoreOptions()).table(at("t").path()),
        "403");
    int closed;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closed = socket.getLocalPort();
    }
    S3ClientBuilder dead = client().endpointOverride(URI.create("http://127.0.0.1:" + closed));
    List<String> log = new ArrayList<>();
    assertFails(
        ErrorCode.STORE_UNREACHABLE,
        () -> through(dead, new StoreOptions().retries(2).log(log::add)).table(at("t").path()),
        "cannot reach");
    assertThat(log).hasSize(3).allMatch(line -> line.matches("[A-Z]+ s3://lake/t[\\w./]*"));
  }

  @Test
  void httpsToAPlainServerIsNamed() {
    S3ClientBuilder secure = client().endpointOverride(URI.create("https://" + server.authority()));
    assertFails(
        ErrorCode.STORE_UNREACHABLE,
        () -> through(secure, new StoreOptions().retries(0)).table(at("t").path()),
        "secure connection failed");
  }

  @Test
  void aMissingDataFileIsNamed() {
    String path = at("holed").path();
    tarn.load(path, rides(0, 5, 1), as(Format.DELTA));
    storage.walk(at("holed")).stream()
        .map(Storage.Entry::location)
        .filter(file -> file.name().endsWith(".parquet"))
        .forEach(storage::delete);
    assertFails(ErrorCode.STORAGE_FAILED, () -> query(tarn.table(path), "FROM t"), "is missing");
  }

  @Test
  void theLockOfADeadProcessRunsOut() throws IOException {
    Location ticket = at("stale/.tickets/lock~" + UUID.randomUUID());
    storage.put(ticket, new byte[0]);
    assertThat(storage.tryLock(at("stale/lock"))).isEmpty();
    Files.setLastModifiedTime(
        objects.resolve(ticket.key()), FileTime.from(Instant.now().minusSeconds(70)));
    storage.tryLock(at("stale/lock")).orElseThrow().close();
    assertThat(storage.walk(at("stale/.tickets"))).isEmpty();
  }

  @Test
  void aTableLargerThanTheScratchSpaceIsOptimizedInParts() {
    String path = at("wide").path();
    for (int part = 0; part < 2; part++) {
      tarn.load(
          path,
          rides(part * 9_000, part * 9_000 + 9_000, part),
          new LoadOptions().table(new TableOptions().partitionedBy("bucket(8, id)")));
    }
    long limit = tarn.table(path).describe().bytes() / 3;
    AtomicLong peak = new AtomicLong();
    Store measuring =
        new ForwardingStore() {
          @Override
          protected Store delegate(Location location) {
            return storage.store();
          }

          @Override
          public void download(Location file, Path target) throws IOException {
            super.download(file, target);
            long held =
                Arrays.stream(target.getParent().toFile().listFiles())
                    .filter(copy -> copy.getName().startsWith("remote-"))
                    .mapToLong(java.io.File::length)
                    .sum();
            peak.accumulateAndGet(held, Math::max);
          }
        };
    Table cramped = tarn.withStore(measuring).withScratchLimit(new ByteSize(limit)).table(path);
    assertThat(cramped.optimize(new OptimizeOptions()).rewrittenFiles()).isEqualTo(16);
    assertThat(peak.get()).isBetween(1L, limit);
    assertThat(query(cramped, "SELECT fare FROM t WHERE id = 9001")).containsExactly("1");
    assertFails(ErrorCode.LIMIT_EXCEEDED, () -> query(cramped, "FROM t"), "--scratch-limit");
    assertThat(query(tarn.table(path), "SELECT count(DISTINCT id), sum(fare) FROM t"))
        .containsExactly("18000,9000");
  }
}
