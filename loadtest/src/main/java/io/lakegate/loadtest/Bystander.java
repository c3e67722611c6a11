package io.lakegate.loadtest;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** Another user, whose lookups show what some load does to everyone else. */
final class Bystander implements AutoCloseable {
  private static final int WARM_UP = 2000;
  private static final int IDLE_LOOKUPS = 1000;
  private static final long PAUSE_NANOS = 2_000_000;

  private final Connection connection;
  private final PreparedStatement lookup;
  private final Random keys = new Random(7);
  private final double idleP99;

  /** The lookups beside one load. */
  record Seen(Latencies times, int failures, double slowdown) {}

  /** Measures its lookups on the idle gateway. */
  Bystander(GatewayProcess gateway) throws SQLException {
    connection = gateway.connectAsOther();
    lookup = connection.prepareStatement("SELECT s FROM t WHERE id = ?");
    Latencies idle = new Latencies("Idle lookups");
    for (int i = -WARM_UP; i < IDLE_LOOKUPS; i++) {
      if (i == 0) {
        idle.reset();
      }
      Expect.that(lookUp(idle), "an idle lookup failed");
    }
    idle.print();
    idleP99 = idle.millis(99);
  }

  /** Goes on until the load has ended. */
  Seen watch(Future<?> load) {
    Latencies times = new Latencies("Lookups beside it");
    int failures = 0;
    do {
      failures += lookUp(times) ? 0 : 1;
    } while (!load.isDone());
    return new Seen(times, failures, times.millis(99) / idleP99);
  }

  private boolean lookUp(Latencies times) {
    LockSupport.parkNanos(PAUSE_NANOS);
    int id = 1 + keys.nextInt(LimitCases.ROWS);
    try {
      lookup.setInt(1, id);

      return times.time(lookup::executeQuery) == Latencies.hash(List.of("v" + id));
    } catch (SQLException e) {
      System.out.println("A lookup failed: " + e.getMessage());
      return false;
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
