package io.lakegate.agent.store;

import io.lakegate.api.engine.Cancellation;
import java.util.Optional;
import java.util.Set;

/**
 * The other gateways that look after the same tables. Thread-safe. While they are out of reach,
 * methods fail with a {@code GatewayException}.
 */
public interface Peers {
  /** For a gateway that is alone. */
  Peers NONE =
      new Peers() {
        @Override
        public boolean mayExist() {
          return false;
        }

        @Override
        public boolean areInReach() {
          return true;
        }

        @Override
        public Optional<Lease> lease(String tableId, Runnable onLoss) {
          return Optional.of(() -> {});
        }

        @Override
        public Set<Long> reportedSnapshots() {
          return Set.of();
        }

        @Override
        public Set<Long> awaitSnapshots(Cancellation cancellation) {
          return Set.of();
        }
      };

  /** The sole right to maintain a table. It is renewed until it is closed, which never fails. */
  interface Lease extends AutoCloseable {
    @Override
    void close();
  }

  boolean mayExist();

  boolean areInReach();

  /**
   * Empty while someone else holds the table's lease.
   *
   * @param onLoss runs, on any thread, if the lease cannot be renewed; it must not block
   */
  Optional<Lease> lease(String tableId, Runnable onLoss);

  /** The snapshots, of any table, that their queries were reading a moment ago. */
  Set<Long> reportedSnapshots();

  /** Waits for new reports, so that it misses no query that began before the call. */
  Set<Long> awaitSnapshots(Cancellation cancellation);
}
