package io.lakegate.agent.store;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import java.util.Optional;

/**
 * A hold on a table or an entry of the trash against other gateways. Losing it cancels the work.
 */
public final class HeldLease implements AutoCloseable {

  private final Peers.Lease lease;
  private final Cancellation cancellation;
  private final Cancellation.Registration link;

  private HeldLease(Peers.Lease lease, Cancellation cancellation, Cancellation outer) {
    this.lease = lease;
    this.cancellation = cancellation;
    this.link = outer.onCancel(() -> passOn(outer));
  }

  /** Empty while another gateway is at work on the table. */
  public static Optional<HeldLease> tryTake(Peers peers, String tableId, Cancellation outer) {
    Cancellation inner = new Cancellation();
    return peers
        .lease(tableId, () -> inner.cancel("the lease on the table could not be renewed"))
        .map(lease -> new HeldLease(lease, inner, outer));
  }

  public Cancellation cancellation() {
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
