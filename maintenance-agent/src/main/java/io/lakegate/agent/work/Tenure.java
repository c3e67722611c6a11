package io.lakegate.agent.work;

import io.lakegate.agent.store.Peers;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import java.time.Duration;
import java.util.Optional;

/** One job's hold on a table against other gateways. Losing the lease cancels the job. */
final class Tenure implements AutoCloseable {
  private static final Duration RETRY = Duration.ofMillis(250);

  private final Peers.Lease lease;
  private final Cancellation cancellation;
  private final Cancellation.Registration link;

  private Tenure(Peers.Lease lease, Cancellation cancellation, Cancellation outer) {
    this.lease = lease;
    this.cancellation = cancellation;
    this.link = outer.onCancel(() -> passOn(outer));
  }

  /** Empty while another gateway is at work on the table. */
  static Optional<Tenure> tryTake(Peers peers, String tableId, Cancellation outer) {
    Cancellation inner = new Cancellation();
    return peers
        .lease(tableId, () -> inner.cancel("the lease on the table could not be renewed"))
        .map(lease -> new Tenure(lease, inner, outer));
  }

  /** Waits for the other gateway, unless cancelled first. */
  static Tenure take(Peers peers, String tableId, Cancellation outer) {
    Optional<Tenure> tenure = tryTake(peers, tableId, outer);
    while (tenure.isEmpty()) {
      Workshop.pause(RETRY, outer);
      tenure = tryTake(peers, tableId, outer);
    }
    return tenure.get();
  }

  Cancellation cancellation() {
    return cancellation;
  }

  private void passOn(Cancellation outer) {
    try {
      outer.throwIfCancelled();
    } catch (GatewayException why) {
      cancellation.cancel(why.getMessage());
    }
  }

  @Override
  public void close() {
    link.close();
    lease.close();
  }
}
