package io.lakegate.api.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.engine.Cancellation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharesTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final List<String> served = new CopyOnWriteArrayList<>();

  @Test
  void eachUserLeavesRoomForTheNext() {
    Shares shares = Shares.of(100);

    assertThat(Stream.of("a", "b", "c", "d").map(user -> fill(shares, user).size()))
        .containsExactly(75, 12, 6, 3);
  }

  @Test
  void whatIsGivenBackCanBeTakenAgainButOnlyOnce() {
    Shares shares = Shares.of(100);
    Lease first = fill(shares, "a").get(0);

    first.close();
    first.close();

    assertThat(fill(shares, "a")).hasSize(1);
  }

  @Test
  void anAmountBeyondTheCapacityGoesAlone() {
    Shares shares = Shares.of(100);

    assertThat(shares.tryTake("a", 1000)).isPresent();
    assertThat(shares.tryTake("a", 1000)).isEmpty();
    assertThat(shares.tryTake("b", 1000)).isPresent();
    assertThat(shares.tryTake("c", 1)).isEmpty();
  }

  @Test
  void usersTakeTurnsHoweverManyClaimsEachHas() {
    Shares shares = new Shares(1, 0, 1);
    Lease held = shares.force("a", 1);
    CompletableFuture<?>[] all =
        Stream.of("a", "a", "a", "b", "b", "c")
            .map(user -> queue(shares, user, 1, new Cancellation()))
            .toArray(CompletableFuture[]::new);

    held.close();

    assertThat(CompletableFuture.allOf(all)).succeedsWithin(PATIENCE);
    assertThat(served).containsExactly("b", "c", "a", "b", "a", "a");
  }

  @Test
  void aStreamOfSmallClaimsDoesNotStarveALargeOne() {
    Shares shares = new Shares(10, 0, 10);
    Lease held = shares.force("a", 1);
    CompletableFuture<?> all =
        CompletableFuture.allOf(
            queue(shares, "b", 10, new Cancellation()), queue(shares, "a", 1, new Cancellation()));

    held.close();

    assertThat(all).succeedsWithin(PATIENCE);
    assertThat(served).containsExactly("b", "a");
  }

  @Test
  void aWaitEndsWithItsPatienceOrACancel() {
    Shares shares = new Shares(1, 0, 1);
    shares.force("a", 1);
    Cancellation cancellation = new Cancellation();
    CompletableFuture<?> waiting = queue(shares, "b", 1, cancellation);

    cancellation.cancel("enough");

    assertThat(waiting).failsWithin(PATIENCE).withThrowableThat().withMessageContaining("enough");
    assertThat(shares.take("b", 1, Duration.ofMillis(1), new Cancellation())).isEmpty();
    assertThat(shares.waiting()).isZero();
  }

  private static List<Lease> fill(Shares shares, String user) {
    return Stream.generate(() -> shares.tryTake(user, 1))
        .takeWhile(Optional::isPresent)
        .map(Optional::get)
        .toList();
  }

  private CompletableFuture<?> queue(
      Shares shares, String user, long amount, Cancellation cancellation) {
    int before = shares.waiting();
    CompletableFuture<?> done =
        CompletableFuture.runAsync(
            () -> {
              Lease lease = shares.take(user, amount, PATIENCE, cancellation).orElseThrow();
              served.add(user);
              lease.close();
            },
            task -> new Thread(task).start());
    while (shares.waiting() == before && !done.isDone()) {
      Thread.yield();
    }
    return done;
  }
}
