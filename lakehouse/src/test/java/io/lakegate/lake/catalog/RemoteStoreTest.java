package io.lakegate.lake.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.net.SocketTimeoutException;
import java.time.Instant;
import org.apache.iceberg.io.DelegateFileIO;
import org.junit.jupiter.api.Test;

class RemoteStoreTest {
  private Instant now = Instant.EPOCH;
  private int requests;

  @Test
  void afterATimeoutRequestsFailUnsentForAMoment() {
    DelegateFileIO silent =
        (DelegateFileIO)
            Proxy.newProxyInstance(
                DelegateFileIO.class.getClassLoader(),
                new Class<?>[] {DelegateFileIO.class},
                (proxy, method, arguments) -> {
                  requests++;
                  throw new UncheckedIOException(new SocketTimeoutException());
                });
    RemoteStore store = new RemoteStore(silent, () -> now);

    for (int expected : new int[] {1, 1, 2}) {
      assertThatThrownBy(() -> store.deleteFile("s3://lake/a")).matches(StorageErrors::isTimeout);
      assertThat(requests).isEqualTo(expected);
      now = now.plusSeconds(1);
    }
  }
}
