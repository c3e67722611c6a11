package io.lakegate.server.state;

import io.lakegate.agent.store.Peers;
import io.lakegate.api.error.GatewayException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leases on tables that this replica holds. A lease only saves duplicate work: if two replicas
 * ever do overlap, Iceberg's commit validation still refuses the second one's rewrite.
 */
final class Leases {
  private static final Logger LOG = LoggerFactory.getLogger(Leases.class);
  private static final String TAKE =
      """
      INSERT INTO leases VALUES (?, ?, %1$s + ?) ON CONFLICT (table_id) DO UPDATE
      SET holder = excluded.holder, expires_at = excluded.expires_at WHERE leases.expires_at < %1$s
      """
          .formatted(Replica.NOW);
  private static final String RENEW =
      "UPDATE leases SET expires_at = " + Replica.NOW + " + ? WHERE table_id = ? AND holder = ?";

  private final StateDatabase database;
  private final Duration term;
  private final Set<Held> held = ConcurrentHashMap.newKeySet();

  Leases(StateDatabase database, Duration term) {
    this.database = database;
    this.term = term;
  }

  Optional<Peers.Lease> take(String tableId, Runnable onLoss) {
    Held lease = new Held(tableId, onLoss);
    if (change(TAKE, tableId, lease.holder, StoredForms.micros(term)) == 0) {
      return Optional.empty();
    }
    held.add(lease);
    return Optional.of(lease);
  }

  void renew() {
    for (Held lease : held) {
      long asked = System.nanoTime();
      if (change(RENEW, StoredForms.micros(term), lease.tableId, lease.holder) == 0) {
        lease.lose();
      }
      lease.renewedAt = asked;
    }
  }

  /** Gives leases up a little before the others may take them. It needs no database. */
  void abandonUnrenewed() {
    for (Held lease : held) {
      if (System.nanoTime() - lease.renewedAt > term.toNanos() / 5 * 4) {
        lease.lose();
      }
    }
  }

  private int change(String sql, Object... values) {
    return database.writeUnsynced(transaction -> transaction.execute(sql, values));
  }

  private final class Held implements Peers.Lease {
    private final String holder = UUID.randomUUID().toString();
    private final String tableId;
    private final Runnable onLoss;
    private volatile long renewedAt = System.nanoTime();

    Held(String tableId, Runnable onLoss) {
      this.tableId = tableId;
      this.onLoss = onLoss;
    }

    void lose() {
      if (held.remove(this)) {
        onLoss.run();
      }
    }

    @Override
    public void close() {
      held.remove(this);
      try {
        change("DELETE FROM leases WHERE table_id = ? AND holder = ?", tableId, holder);
      } catch (GatewayException e) {
        LOG.debug("The lease on table {} is left to expire", tableId, e);
      }
    }
  }
}
