package dev.tarn.server;

import dev.tarn.MaintainOptions;
import dev.tarn.core.ErrorCode;
import dev.tarn.core.Location;
import dev.tarn.core.TarnException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Where a server listens and whom it admits. By default: loopback, port 8090, no tokens. */
public final class ServerOptions {
  String host = "127.0.0.1";
  int port = 8090;
  Optional<String> database = Optional.empty();
  Optional<String> readToken = Optional.empty();
  Optional<String> writeToken = Optional.empty();
  final List<String> allowedHosts = new ArrayList<>();
  final List<Location> warehouses = new ArrayList<>();
  Optional<MaintenanceApi.Schedule> maintenance = Optional.empty();
  Consumer<String> log = line -> {};

  /** The address to listen on. Any but loopback needs a token. */
  public ServerOptions host(String address) {
    host = address;
    return this;
  }

  /** Zero takes a free port. */
  public ServerOptions port(int number) {
    port = number;
    return this;
  }

  /** The catalog's database, which several servers can share. The default is the embedded one. */
  public ServerOptions database(String jdbcUrl) {
    database = Optional.of(jdbcUrl);
    return this;
  }

  /** Admits its bearer to requests that change nothing. With any token, all others are refused. */
  public ServerOptions readToken(String token) {
    readToken = Optional.of(token);
    return this;
  }

  /** Admits its bearer to every request. */
  public ServerOptions writeToken(String token) {
    writeToken = Optional.of(token);
    return this;
  }

  /** Adds a name by which clients reach the server. */
  public ServerOptions allowHost(String name) {
    allowedHosts.add(name);
    return this;
  }

  /** Adds a folder below which clients may name locations. New tables go under the first. */
  public ServerOptions warehouse(String location) {
    warehouses.add(Location.parse(location));
    return this;
  }

  /** Maintains tables from the start, and again after each pause. By default it does not. */
  public ServerOptions maintain(MaintainOptions options, Duration pause) {
    if (pause.toSeconds() < 1) {
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the pause between runs of maintenance is at least 1s. Give one such as 1h.");
    }
    maintenance = Optional.of(new MaintenanceApi.Schedule(options, pause));
    return this;
  }

  /** Takes a line for each request that the server itself failed. */
  public ServerOptions log(Consumer<String> lines) {
    log = lines;
    return this;
  }
}
