package dev.tarn.storage;

import dev.tarn.core.ErrorCode;
import dev.tarn.core.TarnException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Makes the S3 client from the SDK's usual credentials, region and endpoint settings. */
final class S3Clients {
  private S3Clients() {}

  static S3Client create(StoreOptions options) {
    try {
      S3ClientBuilder builder =
          S3Client.builder()
              .httpClient(
                  Apache5HttpClient.builder()
                      .expectContinueEnabled(false)
                      .connectionTimeout(Requests.CONNECT_TIMEOUT)
                      .socketTimeout(Requests.READ_TIMEOUT)
                      .build())
              .region(region())
              .putAuthScheme(new ChecksumSigning())
              .overrideConfiguration(call -> call.retryStrategy(AwsRetryStrategy.doNotRetry()))
              // Many compatible stores know neither trailing checksums nor chunked signing.
              .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
              .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
              .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false));
      boolean ownEndpoint;
      try (S3Client trial = builder.build()) {
        ownEndpoint = trial.serviceClientConfiguration().endpointOverride().isPresent();
      }
      return builder
          .forcePathStyle(options.s3PathStyle.orElse(ownEndpoint))
          .crossRegionAccessEnabled(!ownEndpoint)
          .build();
    } catch (RuntimeException e) {
      // The SDK's message may quote a line of the credentials file.
      throw new TarnException(
          ErrorCode.INVALID_USAGE,
          "the AWS settings cannot be used ("
              + e.getClass().getSimpleName()
              + "). Check AWS_ENDPOINT_URL (it starts with http:// or https://), AWS_REGION, AWS_PROFILE and the files in ~/.aws.");
    }
  }

  /** With none set, S3 itself redirects to the bucket's region. */
  private static Region region() {
    try {
      return new AwsRegionProviderChain(
              new SystemSettingsRegionProvider(), new AwsProfileRegionProvider())
          .getRegion();
    } catch (SdkClientException e) {
      return Region.US_EAST_1;
    }
  }
}
