package io.lakegate.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.lakegate.api.engine.Cancellation;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Admission admission =
      new Admission("e", new Limits(1, 3, PATIENCE), InstantSource.system());
  private final Admission.Ticket holder = admission.admit("ana", 0, 1, new Cancellation());
  private final List<String> admitted = new CopyOnWriteArrayList<>();

  @Test
  void admitsByPriorityAndThenByArrival() {
    CompletableFuture<?> all =
        CompletableFuture.allOf(enqueue("first", 1), enqueue("second", 1), enqueue("urgent", 9));
    holder.close();

    assertThat(all).succeedsWithin(PATIENCE);
    assertThat(admitted).containsExactly("urgent", "first", "second");
  }

  @Test
  void aFullQueueShedsItsLowestPriority() {
    CompletableFuture<?> kept = CompletableFuture.allOf(enqueue("a", 5), enqueue("b", 5));
    CompletableFuture<?> low = enqueue("low", 1);
    assertThatThrownBy(() -> admission.admit("ana", 1, 1, new Cancellation()))
        .hasMessageContaining("queue is full");

    CompletableFuture<?> urgent = submit("urgent", 9, new Cancellation());
    assertThat(low)
        .failsWithin(PATIENCE)
        .withThrowableThat()
        .withMessageContaining("queue is full");
    holder.close();

    assertThat(CompletableFuture.allOf(kept, urgent)).succeedsWithin(PATIENCE);
    assertThat(admitted).containsExactly("urgent", "a", "b");
  }

  @Test
  void noUserCanTakeEverySlot() {
    Admission usual = new Admission("e", new Limits(32, 0, PATIENCE), InstantSource.system());

    assertThat(Stream.of("ana", "bob", "cy", "di").map(user -> slotsFor(usual, user)))
        .containsExactly(24, 4, 2, 1);
    assertThat(usual.load("ana", 0, 1).waitMillis()).isPositive();
    assertThat(usual.load("eve", 0, 1).waitMillis()).isZero();
  }

  private static int slotsFor(Admission admission, String user) {
    int count = 0;
    while (catchThrowable(() -> admission.admit(user, 0, 1e9, new Cancellation())) == null) {
      count++;
    }
    return count;
  }

  @Test
  void aFullQueueShedsFromTheUserWhoFilledItAndUsersTakeTurns() {
    CompletableFuture<?> kept = CompletableFuture.allOf(enqueue("a", 1), enqueue("b", 1));
    CompletableFuture<?> newest = enqueue("c", 1);

    CompletableFuture<?> other = submit("bob", "other", 1, new Cancellation());

    assertThat(newest)
        .failsWithin(PATIENCE)
        .withThrowableThat()
        .withMessageContaining("queue is full");
    holder.close();
    assertThat(CompletableFuture.allOf(kept, other)).succeedsWithin(PATIENCE);
    assertThat(admitted).containsExactly("other", "a", "b");
    assertThat(admission.isUsedBy("ana")).isFalse();
  }

  @Test
  void aCancelLeavesTheQueue() {
    Cancellation cancellation = new Cancellation();
    CompletableFuture<?> waiting = submit("a", 1, cancellation);
    awaitQueued(1);
    cancellation.cancel("enough");

    assertThat(waiting).failsWithin(PATIENCE).withThrowableThat().withMessageContaining("enough");
    assertThat(admission.load("ana", 0, 0).queued()).isZero();
  }

  @Test
  void theWaitIsLimited() {
    Admission impatient =
        new Admission("e", new Limits(1, 1, Duration.ofMillis(1)), InstantSource.system());
    impatient.admit("ana", 0, 1, new Cancellation());

    assertThatThrownBy(() -> impatient.admit("ana", 0, 1, new Cancellation()))
        .hasMessageContaining("queue-timeout");
  }

  @Test
  void drainingTurnsAwayAllButThoseThatRun() {
    CompletableFuture<?> waiting = enqueue("a", 1);
    admission.setDraining(true);

    assertThat(waiting).failsWithin(PATIENCE).withThrowableThat().withMessageContaining("drained");
    assertThat(admission.load("ana", 0, 0).running()).isOne();
    holder.close();
    assertThatThrownBy(() -> admission.admit("ana", 0, 1, new Cancellation()))
        .hasMessageContaining("drained");

    admission.setDraining(false);
    assertThat(submit("b", 1, new Cancellation())).succeedsWithin(PATIENCE);
  }

  private CompletableFuture<?> enqueue(String name, int priority) {
    int before = admission.load("ana", 0, 0).queued();
    CompletableFuture<?> result = submit(name, priority, new Cancellation());
    awaitQueued(before + 1);
    return result;
  }

  private void awaitQueued(int count) {
    await()
        .pollInterval(Duration.ofMillis(2))
        .until(() -> admission.load("ana", 0, 0).queued() == count);
  }

  private CompletableFuture<?> submit(String name, int priority, Cancellation cancellation) {
    return submit("ana", name, priority, cancellation);
  }

  private CompletableFuture<?> submit(
      String user, String name, int priority, Cancellation cancellation) {
    return CompletableFuture.runAsync(
        () -> {
          Admission.Ticket ticket = admission.admit(user, priority, 1, cancellation);
          admitted.add(name);
          ticket.close();
        },
        task -> new Thread(task).start());
  }
}
