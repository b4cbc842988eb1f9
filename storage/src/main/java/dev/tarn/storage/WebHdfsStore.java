package dev.tarn.storage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.core.Location;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * HDFS over HTTP. A file shows there while it is being written, so it is written under a hidden
 * name and then renamed; the name node's rename is the put-if-absent.
 */
final class WebHdfsStore implements Store {
  private final WebHdfsClient client;
  private final Requests requests;

  WebHdfsStore(StoreOptions options) {
    this.client = new WebHdfsClient(options);
    this.requests = new Requests(options);
  }

  @Override
  public List<Storage.Entry> list(Location folder) throws IOException {
    List<Storage.Entry> found = new ArrayList<>();
    try {
      String after = "";
      JsonNode page;
      do {
        page = get(folder, "LISTSTATUS_BATCH" + after, "DirectoryListing");
        for (JsonNode status : page.at("/partialListing/FileStatuses/FileStatus")) {
          child(folder, status).ifPresent(found::add);
          after = "&startAfter=" + WebHdfsClient.encode(status.path("pathSuffix").asText());
        }
      } while (page.path("remainingEntries").asInt() > 0);
    } catch (WebHdfsClient.UnknownOperation e) {
      found.clear();
      listAtOnce(folder, found);
    } catch (NoSuchFileException e) {
      found.clear();
    }
    return found;
  }

  private void listAtOnce(Location folder, List<Storage.Entry> found) throws IOException {
    try {
      for (JsonNode status : get(folder, "LISTSTATUS", "FileStatuses").path("FileStatus")) {
        child(folder, status).ifPresent(found::add);
      }
    } catch (NoSuchFileException e) {
      // No folder has no entries.
    }
  }

  /** A file lists as itself, with no name. */
  private static Optional<Storage.Entry> child(Location folder, JsonNode status) {
    Location location = folder.resolve(status.path("pathSuffix").asText());
    return folder.contains(location) ? entry(location, status) : Optional.empty();
  }

  private static Optional<Storage.Entry> entry(Location location, JsonNode status) {
    String type = status.path("type").asText();
    return type.equals("SYMLINK")
        ? Optional.empty()
        : Optional.of(
            new Storage.Entry(
                location,
                status.path("length").asLong(),
                Instant.ofEpochMilli(status.path("modificationTime").asLong()),
                type.equals("DIRECTORY")));
  }

  @Override
  public Optional<Storage.Entry> stat(Location location) throws IOException {
    try {
      return entry(location, get(location, "GETFILESTATUS", "FileStatus"));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private JsonNode get(Location location, String query, String member) throws IOException {
    JsonNode reply = call("GET", location, query).path(member);
    if (reply.isMissingNode()) {
      throw WebHdfsClient.notWebHdfs(location);
    }
    return reply;
  }

  private JsonNode call(String method, Location location, String query) throws IOException {
    return requests.send(method, location, () -> client.call(method, location, query));
  }

  @Override
  public InputStream read(Location file) throws IOException {
    return new ByteArrayInputStream(open(file, "OPEN"));
  }

  @Override
  public byte[] read(Location file, long offset, int length) throws IOException {
    return open(file, "OPEN&offset=" + offset + "&length=" + length);
  }

  private byte[] open(Location file, String query) throws IOException {
    return requests.send(
        "GET",
        file,
        () -> {
          ByteArrayOutputStream content = new ByteArrayOutputStream();
          client.exchange("GET", file, query, Optional.empty(), content);
          return content.toByteArray();
        });
  }

  @Override
  public void download(Location file, Path target) throws IOException {
    requests.send(
        "GET",
        file,
        () -> {
          try (OutputStream out = Files.newOutputStream(target)) {
            client.exchange("GET", file, "OPEN", Optional.empty(), out);
            return true;
          }
        });
  }

  @Override
  public boolean putIfAbsent(Location file, byte[] content) throws IOException {
    return rename(draft(file, body(content)), file, "NONE");
  }

  @Override
  public void put(Location file, byte[] content) throws IOException {
    // HttpFS has no rename that replaces.
    if (!rename(draft(file, body(content)), file, "OVERWRITE")) {
      requests.send("PUT", file, () -> create(file, body(content)));
    }
  }

  @Override
  public void upload(Path source, Location file) throws IOException {
    long size = Files.size(source);
    Location draft = draft(file, new WebHdfsClient.Body(size, () -> new FilePart(source, 0, size)));
    if (!rename(draft, file, "NONE")) {
      throw new FileAlreadyExistsException(file.path());
    }
  }

  private static WebHdfsClient.Body body(byte[] content) {
    return new WebHdfsClient.Body(content.length, () -> new ByteArrayInputStream(content));
  }

  /** Each attempt has a name of its own, as the data node may still hold the one before. */
  private Location draft(Location file, WebHdfsClient.Body body) throws IOException {
    try {
      return requests.send(
          "PUT", file, () -> create(file.parent().resolve(Storage.draftName()), body));
    } catch (StoreFault fault) {
      // Whatever became of the draft, the file itself was not written.
      throw fault.as(StoreFault.Kind.REFUSED);
    }
  }

  private Location create(Location file, WebHdfsClient.Body body) throws IOException {
    client.exchange(
        "PUT", file, "CREATE&overwrite=true", Optional.of(body), OutputStream.nullOutputStream());
    return file;
  }

  /** False if the name is taken. */
  private boolean rename(Location draft, Location file, String option) throws IOException {
    String query =
        "RENAME&destination=" + WebHdfsClient.encode("/" + file.key()) + "&renameoptions=" + option;
    try {
      if (call("PUT", draft, query).path("boolean").asBoolean(true)) {
        return true;
      }
    } catch (FileAlreadyExistsException | NoSuchFileException e) {
      // Either may follow an attempt that succeeded and lost its reply.
    } catch (StoreFault fault) {
      // A gateway reports its own broken call to the name node as a refusal.
      throw fault.as(StoreFault.Kind.UNANSWERED);
    }
    try {
      boolean draftIsLeft = stat(draft).isPresent();
      if (stat(file).isEmpty()) {
        throw Requests.failed(file, 200, "without renaming the file into place");
      } else if (draftIsLeft) {
        delete(draft);
      }
      return !draftIsLeft;
    } catch (StoreFault fault) {
      throw fault.as(StoreFault.Kind.UNANSWERED);
    }
  }

  @Override
  public void delete(Location location) throws IOException {
    call("DELETE", location, "DELETE&recursive=false");
  }

  @Override
  public void makeFolder(Location folder) throws IOException {
    call("PUT", folder, "MKDIRS");
  }
}
