package dev.tarn.storage;

import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.http.auth.aws.scheme.AwsV4AuthScheme;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.AsyncSignRequest;
import software.amazon.awssdk.http.auth.spi.signer.AsyncSignedRequest;
import software.amazon.awssdk.http.auth.spi.signer.SignRequest;
import software.amazon.awssdk.http.auth.spi.signer.SignedRequest;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.IdentityProvider;
import software.amazon.awssdk.identity.spi.IdentityProviders;

/**
 * The SDK's signature, except that an upload with a CRC is signed by that header, over plain HTTP
 * as it is over HTTPS. Hashing the body instead takes the launcher's JVM a second per 100 MB.
 */
final class ChecksumSigning implements AwsV4AuthScheme, AwsV4HttpSigner {
  private final AwsV4AuthScheme usual = AwsV4AuthScheme.create();

  @Override
  public String schemeId() {
    return usual.schemeId();
  }

  @Override
  public IdentityProvider<AwsCredentialsIdentity> identityProvider(IdentityProviders providers) {
    return usual.identityProvider(providers);
  }

  @Override
  public AwsV4HttpSigner signer() {
    return this;
  }

  @Override
  public SignedRequest sign(SignRequest<? extends AwsCredentialsIdentity> request) {
    if (request.payload().isEmpty()
        || request.request().firstMatchingHeader("x-amz-checksum-crc32").isEmpty()) {
      return usual.signer().sign(request);
    }
    return usual
        .signer()
        .sign(request.toBuilder().payload(null).putProperty(PAYLOAD_SIGNING_ENABLED, false).build())
        .toBuilder()
        .payload(request.payload().get())
        .build();
  }

  @Override
  public CompletableFuture<AsyncSignedRequest> signAsync(
      AsyncSignRequest<? extends AwsCredentialsIdentity> request) {
    return usual.signer().signAsync(request);
  }
}
