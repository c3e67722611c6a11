package io.lakegate.lake.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.lakegate.lake.Service;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Real MinIO, behind a proxy that spoils the requests that it is told to. */
@Tag("services")
class S3FilesTest {
  private static final int PART = 5 << 20;
  private static final byte[] CONTENT = new byte[2 * PART + 1000];

  @TempDir static Path folder;
  private static Service minio;

  private final String location = "s3://lake/a b/x=%20/" + UUID.randomUUID() + "#?";
  private SpoilingProxy proxy;
  private S3FileIO direct;
  private S3Files files;

  @BeforeAll
  static void startMinio() throws IOException {
    new Random(1).nextBytes(CONTENT);
    minio = Service.start("minio", folder);
  }

  @AfterAll
  static void stopMinio() {
    minio.close();
  }

  @BeforeEach
  void connect() throws IOException {
    proxy = new SpoilingProxy(minio.port());
    direct = client(Map.of("s3.endpoint", minio.url()));
    files = new S3Files(client(Map.of()), Optional::empty);
  }

  @AfterEach
  void close() throws IOException {
    files.close();
    direct.close();
    proxy.close();
  }

  private S3FileIO client(Map<String, String> changes) {
    Map<String, String> properties = new HashMap<>(minio.s3Properties());
    properties.put("s3.endpoint", proxy.url());
    properties.put("s3.multipart.part-size-bytes", Integer.toString(PART));
    properties.put("s3.multipart.num-threads", "8");
    properties.put("s3.retry.num-retries", "1");
    properties.put("s3.retry.min-wait-ms", "1");
    properties.put("http-client.apache.expect-continue-enabled", "false");
    properties.putAll(changes);
    S3FileIO client = new S3FileIO();
    client.initialize(properties);
    return client;
  }

  private void write(String target) throws IOException {
    Upload.write(files.newOutputFile(target), out -> out.write(CONTENT));
  }

  private static boolean holdsContent(InputFile file) throws IOException {
    try (InputStream in = file.newStream()) {
      return Arrays.equals(in.readAllBytes(), CONTENT);
    }
  }

  private void assertNothingIsLeft() {
    assertThat(direct.newInputFile(location).exists()).isFalse();
    assertThat(direct.client().listMultipartUploads(request -> request.bucket("lake")).uploads())
        .isEmpty();
  }

  @Test
  void partsAreSentAtOnceAndBeforeTheStreamIsClosed() throws IOException {
    CountDownLatch arrived = new CountDownLatch(2);
    proxy.hold("partNumber=", arrived);

    Upload.write(
        files.newOutputFile(location),
        out -> {
          out.write(CONTENT);
          assertThat(Uninterruptibles.awaitUninterruptibly(arrived, 1, TimeUnit.MINUTES)).isTrue();
        });

    assertThat(holdsContent(direct.newInputFile(location))).isTrue();
  }

  @Test
  void anUploadOutlastsThrottlingACutAndALostReply() throws IOException {
    proxy.spoil("partNumber=1", SpoilingProxy.Fault.SLOW_DOWN, 3);
    proxy.spoil("partNumber=2", SpoilingProxy.Fault.LOSE_REPLY, 1);
    proxy.spoil("POST .*uploadId=", SpoilingProxy.Fault.LOSE_REPLY, 1);

    write(location);

    assertThat(proxy.faultsLeft()).isZero();
    assertThat(holdsContent(direct.newInputFile(location))).isTrue();
  }

  @Test
  void anAbandonedUploadLeavesNothing() {
    assertThatThrownBy(
            () ->
                Upload.write(
                    files.newOutputFile(location),
                    out -> {
                      out.write(CONTENT);
                      throw new IOException("cancelled");
                    }))
        .hasMessage("cancelled");

    assertThat(proxy.requests()).anyMatch(request -> request.startsWith("DELETE"));
    assertNothingIsLeft();
  }

  @Test
  void aFailedPartFailsTheUploadAndLeavesNothing() {
    proxy.spoil("partNumber=2", SpoilingProxy.Fault.DENY, 1);

    assertThatThrownBy(() -> write(location)).isInstanceOf(S3Exception.class);

    assertNothingIsLeft();
  }

  @Test
  void tagsStorageClassAndEncryptionAreAskedFor() throws IOException {
    files.close();
    files =
        new S3Files(
            client(
                Map.of(
                    "s3.write.tags.team",
                    "a",
                    "s3.write.storage-class",
                    "REDUCED_REDUNDANCY",
                    "s3.acl",
                    "private",
                    "s3.sse.type",
                    "s3",
                    "s3.checksum-enabled",
                    "true")),
            Optional::empty);
    proxy.spoil("", SpoilingProxy.Fault.DENY, 2);

    for (int size : List.of(1, CONTENT.length)) {
      assertThatThrownBy(
              () -> Upload.write(files.newOutputFile(location), out -> out.write(CONTENT, 0, size)))
          .isInstanceOf(S3Exception.class);
    }

    assertThat(proxy.requests())
        .hasSize(2)
        .allSatisfy(
            request ->
                assertThat(request)
                    .contains(
                        "x-amz-tagging: team=a",
                        "x-amz-storage-class: REDUCED_REDUNDANCY",
                        "x-amz-acl: private",
                        "x-amz-server-side-encryption: AES256"));
    assertThat(proxy.requests().get(0)).containsIgnoringCase("content-md5");
  }

  @Test
  void readsOutlastThrottlingAndCuts() throws IOException {
    write(location);
    proxy.spoil("GET", SpoilingProxy.Fault.SLOW_DOWN, 3);
    proxy.spoil("GET", SpoilingProxy.Fault.CUT_REPLY, 7);
    assertThat(holdsContent(files.newInputFile(location))).isTrue();

    proxy.spoil("GET", SpoilingProxy.Fault.CUT_REPLY, 2);
    byte[] range = new byte[100_000];
    try (SeekableInputStream in = files.newInputFile(location).newStream()) {
      ((RangeReadable) in).readFully(77, range);
      assertThat(range).isEqualTo(Arrays.copyOfRange(CONTENT, 77, 77 + range.length));
      assertThat(proxy.faultsLeft()).isZero();

      proxy.spoil("GET", SpoilingProxy.Fault.CUT_REPLY, 100);
      assertThatThrownBy(() -> ((RangeReadable) in).readFully(77, range))
          .isInstanceOf(IOException.class);
    }
  }

  @Test
  void credentialsAreRenewedInTheMiddleOfAnUpload() throws IOException {
    files.close();
    AtomicInteger renewals = new AtomicInteger();
    files =
        new S3Files(
            client(Map.of()),
            () -> {
              renewals.incrementAndGet();
              return Optional.of(client(Map.of()));
            });
    proxy.spoil("partNumber=2", SpoilingProxy.Fault.DENY, 1);

    write(location);

    assertThat(renewals).hasValue(1);
    assertThat(holdsContent(direct.newInputFile(location))).isTrue();
  }

  @Test
  void aManifestListTakesOneRequest() throws IOException {
    String list = "s3://lake/t/snap-1.avro";
    Upload.write(direct.newOutputFile(list), out -> out.write("list".getBytes(UTF_8)));

    InputFile file = files.newInputFile(list);
    assertThat(file.getLength()).isEqualTo(4);
    try (SeekableInputStream in = file.newStream()) {
      assertThat(in.readNBytes(2)).asString().isEqualTo("li");
      in.seek(0);
      assertThat(in.readAllBytes()).asString().isEqualTo("list");
    }
    assertThat(proxy.requests()).hasSize(1);
  }
}
