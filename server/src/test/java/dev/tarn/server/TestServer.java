package dev.tarn.server;

import dev.tarn.Tarn;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A server on a free loopback port, with its home and warehouse in a folder of the test's. */
public final class TestServer implements AutoCloseable {
  private final Path warehouse;
  private final Tarn tarn;
  private final TarnServer server;
  private final List<String> log = new CopyOnWriteArrayList<>();

  public TestServer(Path folder) {
    this(folder, options -> {});
  }

  public TestServer(Path folder, Consumer<ServerOptions> more) {
    warehouse = folder.resolve("warehouse");
    tarn = Tarn.open().withHome(folder.resolve("home"));
    ServerOptions options =
        new ServerOptions().port(0).warehouse(warehouse.toString()).log(log::add);
    more.accept(options);
    server = TarnServer.start(tarn, options);
  }

  public URI uri() {
    return server.uri();
  }

  public Path warehouse() {
    return warehouse;
  }

  /** Works on the server's catalog directly, as a command on the same machine would. */
  public Tarn tarn() {
    return tarn;
  }

  public List<String> log() {
    return log;
  }

  /** See {@link Reply#to}. */
  public Reply send(String method, String path, String body, String... headers) {
    return Reply.to(uri(), method, path, body, headers);
  }

  public Reply get(String path) {
    return send("GET", path, "");
  }

  @Override
  public void close() {
    server.close();
  }
}
