package io.lakegate.lake.catalog;

import java.io.ByteArrayInputStream;
import java.lang.reflect.Method;
import java.net.HttpURLConnection;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.aws.s3.S3OutputFile;
import org.apache.iceberg.aws.s3.S3RequestUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.NoSuchUploadException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.Tagging;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.utils.Md5Utils;

/**
 * The requests that write one object, as Iceberg's {@code s3.*} properties ask. Each may be
 * repeated.
 */
final class S3Writes {
  private static final String ENCRYPTION = "configureEncryption";
  private static final String PERMISSION = "configurePermission";

  private final String location;
  private final S3FileIOProperties settings;
  private final String bucket;
  private final String key;

  S3Writes(OutputFile file) {
    location = file.location();
    settings = ((S3OutputFile) file).s3FileIOProperties();
    String[] parts = location.substring(location.indexOf("://") + "://".length()).split("/", 2);
    bucket = settings.bucketToAccessPointMapping().getOrDefault(parts[0], parts[0]);
    // As in Iceberg's reads, a query or a fragment is no part of the key.
    key = parts[parts.length - 1].split("[?#]", -1)[0];
  }

  /** Iceberg's own code applies the settings of encryption and access, but does not publish it. */
  private <T> void apply(String step, Class<T> type, T request) {
    try {
      Method method = S3RequestUtil.class.getDeclaredMethod(step, S3FileIOProperties.class, type);
      method.setAccessible(true);
      method.invoke(null, settings, request);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Iceberg could not " + step, e);
    }
  }

  String location() {
    return location;
  }

  S3FileIOProperties settings() {
    return settings;
  }

  boolean put(S3FileIO client, byte[] bytes, int length) {
    PutObjectRequest.Builder request =
        PutObjectRequest.builder()
            .bucket(bucket)
            .key(key)
            .storageClass(settings.writeStorageClass())
            .contentMD5(checksum(bytes, length));
    if (!settings.writeTags().isEmpty()) {
      request.tagging(Tagging.builder().tagSet(settings.writeTags()).build());
    }
    apply(ENCRYPTION, PutObjectRequest.Builder.class, request);
    apply(PERMISSION, PutObjectRequest.Builder.class, request);
    client.client(location).putObject(request.build(), body(bytes, length));
    return true;
  }

  /** Returns the upload's id. */
  String begin(S3FileIO client) {
    CreateMultipartUploadRequest.Builder request =
        CreateMultipartUploadRequest.builder()
            .bucket(bucket)
            .key(key)
            .storageClass(settings.writeStorageClass());
    if (!settings.writeTags().isEmpty()) {
      request.tagging(Tagging.builder().tagSet(settings.writeTags()).build());
    }
    apply(ENCRYPTION, CreateMultipartUploadRequest.Builder.class, request);
    apply(PERMISSION, CreateMultipartUploadRequest.Builder.class, request);
    return client.client(location).createMultipartUpload(request.build()).uploadId();
  }

  CompletedPart send(S3FileIO client, String upload, int number, byte[] bytes, int length) {
    UploadPartRequest.Builder request =
        UploadPartRequest.builder()
            .bucket(bucket)
            .key(key)
            .uploadId(upload)
            .partNumber(number)
            .contentMD5(checksum(bytes, length));
    apply(ENCRYPTION, UploadPartRequest.Builder.class, request);
    String tag = client.client(location).uploadPart(request.build(), body(bytes, length)).eTag();
    return CompletedPart.builder().partNumber(number).eTag(tag).build();
  }

  boolean complete(S3FileIO client, String upload, List<CompletedPart> parts, long size) {
    try {
      client
          .client(location)
          .completeMultipartUpload(
              request ->
                  request
                      .bucket(bucket)
                      .key(key)
                      .uploadId(upload)
                      .multipartUpload(all -> all.parts(parts)));
    } catch (S3Exception e) {
      // An earlier try has succeeded if only its reply was lost.
      InputFile made = client.newInputFile(location);
      if (e.statusCode() != HttpURLConnection.HTTP_NOT_FOUND
          || !made.exists()
          || made.getLength() != size) {
        throw e;
      }
    }
    return true;
  }

  boolean abort(S3FileIO client, String upload) {
    try {
      client
          .client(location)
          .abortMultipartUpload(request -> request.bucket(bucket).key(key).uploadId(upload));
      return true;
    } catch (NoSuchUploadException gone) {
      return false;
    }
  }

  private static RequestBody body(byte[] bytes, int length) {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(bytes, 0, length), length, "application/octet-stream");
  }

  private @Nullable String checksum(byte[] bytes, int length) {
    return settings.isChecksumEnabled() ? Md5Utils.md5AsBase64(Arrays.copyOf(bytes, length)) : null;
  }
}
