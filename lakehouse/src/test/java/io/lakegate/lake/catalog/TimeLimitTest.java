package io.lakegate.lake.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.junit.jupiter.api.Test;

class TimeLimitTest {
  private static final TimeLimit SHORT = new TimeLimit(Duration.ofMillis(1));
  private static final TimeLimit LONG = new TimeLimit(Duration.ofHours(1));

  private final CountDownLatch answer = new CountDownLatch(1);
  private final CompletableFuture<String> ending = new CompletableFuture<>();

  private boolean call() {
    try {
      answer.await();
      return ending.complete("finished");
    } catch (InterruptedException e) {
      return ending.complete("interrupted");
    }
  }

  @Test
  void aLateReadFails() {
    assertThatThrownBy(() -> StorageErrors.translating(() -> SHORT.read(this::call)))
        .hasMessageContaining("did not answer in time");
  }

  @Test
  void aReadThatIsGivenUpIsInterrupted() {
    RuntimeException failure = new IllegalStateException();

    assertThatThrownBy(
            () ->
                LONG.read(
                    () -> {
                      TimeLimit.failRead(failure);
                      return call();
                    }))
        .isSameAs(failure);
    assertThat(ending.join()).isEqualTo("interrupted");
  }

  @Test
  void aLateChangeIsInDoubtAndRunsToItsEnd() {
    assertThatThrownBy(() -> SHORT.change(this::call))
        .isInstanceOfSatisfying(
            CommitStateUnknownException.class,
            e ->
                assertThat(StorageErrors.translate(e).code())
                    .isEqualTo(ErrorCode.COMMIT_STATE_UNKNOWN));

    answer.countDown();
    assertThat(ending.join()).isEqualTo("finished");
  }

  @Test
  void aRefusedChangeIsNotInDoubt() {
    RuntimeException refusal = new CommitFailedException("stale");

    assertThatThrownBy(
            () ->
                LONG.change(
                    () -> {
                      throw refusal;
                    }))
        .isSameAs(refusal);
  }

  @Test
  void aChangeIsNotCancelled() {
    Cancellation statement = new Cancellation();
    statement.cancel("enough");

    assertThat(Waits.during(statement, () -> LONG.change(() -> "done"))).isEqualTo("done");
  }

  @Test
  void theLimitMustBeANumber() {
    assertThatThrownBy(() -> TimeLimit.of(Map.of("lakegate.timeout-ms", "20s")))
        .hasMessageContaining("lakegate.timeout-ms");
  }
}
