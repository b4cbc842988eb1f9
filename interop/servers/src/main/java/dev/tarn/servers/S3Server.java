package dev.tarn.servers;

import java.net.URI;
import org.gaul.s3proxy.AuthenticationType;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.blobstore.options.CreateContainerOptions;
import org.gaul.s3proxy.nio2blob.FilesystemNio2BlobStore;

/** Runs S3Proxy over a folder. It checks signatures, and its put-if-absent is atomic. */
public final class S3Server {
  private S3Server() {}

  public static void main(String[] arguments) throws Exception {
    BlobStore objects = new WholeListings(new FilesystemNio2BlobStore(arguments[0]));
    objects.createContainer(LoopbackServer.BUCKET, CreateContainerOptions.NONE);
    S3Proxy server =
        S3Proxy.builder()
            .blobStore(objects)
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(
                AuthenticationType.AWS_V4, LoopbackServer.ACCESS_KEY, LoopbackServer.SECRET_KEY)
            .v4MaxNonChunkedRequestSize(512L << 20)
            .build();
    server.start();
    LoopbackServer.serve(server.getPort());
  }
}
