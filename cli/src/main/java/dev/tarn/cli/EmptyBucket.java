package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Lets the {@link Rehearsal} load the S3 client's classes without leaving the machine. */
final class EmptyBucket {
  private EmptyBucket() {}

  /** Points this process's S3 client at a server on loopback that takes writes and keeps none. */
  static void serve() throws IOException {
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext("/", EmptyBucket::answer);
    server.start();
    System.setProperty("aws.endpointUrlS3", "http://127.0.0.1:" + server.getAddress().getPort());
    System.setProperty("aws.accessKeyId", "rehearsal");
    System.setProperty("aws.secretAccessKey", "rehearsal");
  }

  private static void answer(HttpExchange call) throws IOException {
    try (call) {
      call.getRequestBody().transferTo(OutputStream.nullOutputStream());
      if (call.getRequestMethod().equals("GET")) {
        byte[] listing =
            "<ListBucketResult><KeyCount>0</KeyCount></ListBucketResult>".getBytes(UTF_8);
        call.sendResponseHeaders(200, listing.length);
        call.getResponseBody().write(listing);
      } else {
        call.sendResponseHeaders(call.getRequestMethod().equals("HEAD") ? 404 : 200, -1);
      }
    }
  }
}
