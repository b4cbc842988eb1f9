package dev.tarn.storage;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/** S3 and the stores that speak its protocol. */
final class S3Store implements Store {
  /** Names one write, so that after a lost reply the writer knows its own object. */
  private static final String WRITE_ID = "tarn-write";

  private static final long PART_BYTES = 256L << 20;
  private static final String BYTES = "application/octet-stream";

  private final S3Client client;
  private final Requests requests;

  S3Store(StoreOptions options) {
    this.client = options.s3Client == null ? S3Clients.create(options) : options.s3Client;
    this.requests = new Requests(options);
  }

  @Override
  public List<Storage.Entry> list(Location folder) throws IOException {
    return entries(folder, below(folder).delimiter("/"));
  }

  @Override
  public List<Storage.Entry> walk(Location folder) throws IOException {
    return entries(folder, below(folder));
  }

  private static ListObjectsV2Request.Builder below(Location folder) {
    return ListObjectsV2Request.builder()
        .bucket(folder.authority())
        .prefix(prefix(folder))
        .encodingType(EncodingType.URL);
  }

  private static String prefix(Location folder) {
    return folder.key().isEmpty() ? "" : folder.key() + "/";
  }

  private List<Storage.Entry> entries(Location folder, ListObjectsV2Request.Builder request)
      throws IOException {
    List<Storage.Entry> found = new ArrayList<>();
    ListObjectsV2Response page;
    do {
      page = send("LIST", folder, () -> client.listObjectsV2(request.build()));
      for (S3Object object : page.contents()) {
        locate(folder, object.key())
            .ifPresent(
                file -> found.add(new Storage.Entry(file, object.size(), object.lastModified())));
      }
      for (CommonPrefix inner : page.commonPrefixes()) {
        locate(folder, inner.prefix().substring(0, inner.prefix().length() - 1))
            .map(Storage.Entry::ofFolder)
            .ifPresent(found::add);
      }
      if (Boolean.TRUE.equals(page.isTruncated()) && page.nextContinuationToken() == null) {
        throw Requests.failed(folder, 200, "with part of a listing and no way to go on");
      }
      request.continuationToken(page.nextContinuationToken());
    } while (Boolean.TRUE.equals(page.isTruncated()));
    return found;
  }

  /** Empty for folder markers and keys such as {@code a//b}, which would name another object. */
  private static Optional<Location> locate(Location folder, String key) {
    return Optional.of(key)
        .filter(whole -> whole.startsWith(prefix(folder)))
        .map(whole -> folder.resolve(whole.substring(prefix(folder).length())))
        .filter(location -> location.key().equals(key) && !location.equals(folder));
  }

  @Override
  public Optional<Storage.Entry> stat(Location location) throws IOException {
    Optional<HeadObjectResponse> object =
        location.key().isEmpty() ? Optional.empty() : head(location);
    if (object.isPresent()) {
      return object.map(
          head -> new Storage.Entry(location, head.contentLength(), head.lastModified()));
    }
    ListObjectsV2Response first =
        send("LIST", location, () -> client.listObjectsV2(below(location).maxKeys(1).build()));
    return first.contents().isEmpty() && !Boolean.TRUE.equals(first.isTruncated())
        ? Optional.empty()
        : Optional.of(Storage.Entry.ofFolder(location));
  }

  private Optional<HeadObjectResponse> head(Location file) throws IOException {
    try {
      return Optional.of(
          send(
              "HEAD",
              file,
              () -> client.headObject(r -> r.bucket(file.authority()).key(file.key()))));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public InputStream read(Location file) throws IOException {
    return new ByteArrayInputStream(get(file, null).content());
  }

  @Override
  public byte[] read(Location file, long offset, int length) throws IOException {
    return length == 0
        ? new byte[0]
        : get(file, "bytes=" + offset + "-" + (offset + length - 1)).content();
  }

  @Override
  public Optional<Tagged> readTagged(Location file) throws IOException {
    try {
      return Optional.of(get(file, null));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private Tagged get(Location file, @Nullable String range) throws IOException {
    return send(
        "GET",
        file,
        () -> {
          ByteArrayOutputStream content = new ByteArrayOutputStream();
          String tag = receive(file, range, content);
          return new Tagged(content.toByteArray(), tag);
        });
  }

  @Override
  public void download(Location file, Path target) throws IOException {
    send(
        "GET",
        file,
        () -> {
          try (OutputStream out = Files.newOutputStream(target)) {
            return receive(file, null, out);
          }
        });
  }

  private String receive(Location file, @Nullable String range, OutputStream out)
      throws IOException {
    try (ResponseInputStream<GetObjectResponse> body =
        client.getObject(r -> r.bucket(file.authority()).key(file.key()).range(range))) {
      Long length = body.response().contentLength();
      Requests.receive(body, length == null ? -1 : length, out, file);
      return String.valueOf(body.response().eTag());
    }
  }

  @Override
  public boolean putIfAbsent(Location file, byte[] content) throws IOException {
    return putIf(file, content, object(file).ifNoneMatch("*"));
  }

  @Override
  public boolean replace(Location file, byte[] content, String tag) throws IOException {
    return putIf(file, content, object(file).ifMatch(tag));
  }

  private boolean putIf(Location file, byte[] content, PutObjectRequest.Builder condition)
      throws IOException {
    String id = UUID.randomUUID().toString();
    PutObjectRequest request = condition.metadata(Map.of(WRITE_ID, id)).build();
    boolean written =
        send(
            "PUT",
            file,
            () -> {
              try {
                client.putObject(request, RequestBody.fromBytes(content));
                return true;
              } catch (S3Exception e) {
                if (e.statusCode() == 501) {
                  throw StoreFault.noPutIfAbsent(file);
                } else if (e.statusCode() == 412 || codeOf(e).equals("NoSuchKey")) {
                  return false;
                }
                throw e;
              }
            });
    try {
      // What stands in the way may be this very write, from an attempt whose reply was lost.
      return written
          || head(file).map(head -> id.equals(head.metadata().get(WRITE_ID))).orElse(false);
    } catch (StoreFault fault) {
      throw fault.as(StoreFault.Kind.UNANSWERED);
    }
  }

  @Override
  public void put(Location file, byte[] content) throws IOException {
    send("PUT", file, () -> client.putObject(object(file).build(), RequestBody.fromBytes(content)));
  }

  private static PutObjectRequest.Builder object(Location file) {
    return PutObjectRequest.builder().bucket(file.authority()).key(file.key());
  }

  @Override
  public void upload(Path source, Location file) throws IOException {
    long size = Files.size(source);
    if (size <= PART_BYTES) {
      PutObjectRequest request = object(file).checksumCRC32(FilePart.crcOf(source)).build();
      send("PUT", file, () -> client.putObject(request, part(source, 0, size)));
      return;
    }
    String bucket = file.authority();
    String id =
        send(
                "POST",
                file,
                () -> client.createMultipartUpload(r -> r.bucket(bucket).key(file.key())))
            .uploadId();
    try {
      List<CompletedPart> parts = new ArrayList<>();
      for (long offset = 0; offset < size; offset += PART_BYTES) {
        int number = parts.size() + 1;
        UploadPartRequest request =
            UploadPartRequest.builder()
                .bucket(bucket)
                .key(file.key())
                .uploadId(id)
                .partNumber(number)
                .build();
        RequestBody body = part(source, offset, Math.min(PART_BYTES, size - offset));
        String tag = send("PUT", file, () -> client.uploadPart(request, body)).eTag();
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
      }
      send(
          "POST",
          file,
          () ->
              client.completeMultipartUpload(
                  r ->
                      r.bucket(bucket)
                          .key(file.key())
                          .uploadId(id)
                          .multipartUpload(all -> all.parts(parts))));
    } catch (IOException e) {
      try {
        send(
            "DELETE",
            file,
            () -> client.abortMultipartUpload(r -> r.bucket(bucket).key(file.key()).uploadId(id)));
      } catch (IOException again) {
        e.addSuppressed(again);
      }
      throw e;
    }
  }

  private static RequestBody part(Path source, long offset, long length) {
    return RequestBody.fromContentProvider(
        () -> new FilePart(source, offset, length), length, BYTES);
  }

  @Override
  public void delete(Location location) throws IOException {
    try {
      send(
          "DELETE",
          location,
          () -> client.deleteObject(r -> r.bucket(location.authority()).key(location.key())));
    } catch (NoSuchFileException e) {
      // Some stores say so, where S3 does not.
    }
  }

  private <T> T send(String method, Location location, Requests.Attempt<T> attempt)
      throws IOException {
    return requests.send(
        method,
        location,
        () -> {
          try {
            return attempt.run();
          } catch (S3Exception e) {
            throw explain(location, e);
          } catch (SdkException | UncheckedIOException e) {
            throw e instanceof SdkClientException
                    && String.valueOf(e.getMessage()).startsWith("Unable to load credentials")
                ? Requests.denied(
                    location,
                    "no AWS credentials were found",
                    "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.")
                : Requests.broken(location, e);
          }
        });
  }

  /** Gives only the error's code: its message may quote the key id and the signature. */
  private static IOException explain(Location location, S3Exception e) {
    String code = codeOf(e);
    if (code.equals("NoSuchBucket")) {
      return new StoreFault(
          StoreFault.Kind.REFUSED,
          ErrorCode.BUCKET_NOT_FOUND,
          "there is no bucket "
              + location.authority()
              + ". Check its name and the endpoint, or make it.");
    } else if (e.statusCode() == 404) {
      return new NoSuchFileException(location.path());
    } else if (e.statusCode() == 401 || e.statusCode() == 403 || code.endsWith("Token")) {
      return Requests.denied(
          location,
          ("HTTP " + e.statusCode() + " " + code).strip(),
          "Check the AWS credentials and the bucket's policy.");
    }
    return Requests.failed(location, code.equals("RequestTimeout") ? 408 : e.statusCode(), code);
  }

  private static String codeOf(S3Exception e) {
    return e.awsErrorDetails() == null || e.awsErrorDetails().errorCode() == null
        ? ""
        : e.awsErrorDetails().errorCode();
  }
}
