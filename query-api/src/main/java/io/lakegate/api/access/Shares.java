package io.lakegate.api.access;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A capacity that no one user can fill. A user may take what is free down to a reserve. Of the
 * reserve, those who hold nothing get what fits, and others no more than they leave. Thread-safe.
 */
public final class Shares {
  private final long capacity;
  private final long reserve;
  private final long largest;
  private final Map<String, User> users = new HashMap<>();
  private final List<Claim> waiting = new ArrayList<>();
  private long used;
  private long grants;

  private static final class User {
    long held;
    int claims;
    long lastGrant;
  }

  /**
   * Divides a capacity.
   *
   * @param largest what a larger amount counts as, so that everything can be had at some time
   */
  public Shares(long capacity, long reserve, long largest) {
    this.capacity = capacity;
    this.reserve = reserve;
    this.largest = largest;
  }

  /** With a quarter in reserve. */
  public static Shares of(long capacity) {
    return new Shares(capacity, capacity / 4, Math.max(1, capacity / 2));
  }

  /** Empty if the user cannot have the amount now. */
  public synchronized Optional<Lease> tryTake(String user, long amount) {
    Claim claim = new Claim(user, amount);
    if (claim.fits()) {
      claim.grant();
      return Optional.of(claim);
    }
    claim.close();
    return Optional.empty();
  }

  /** Counts what the user already has in hand, whether or not it fits. */
  public synchronized Lease force(String user, long amount) {
    Claim claim = new Claim(user, amount);
    claim.grant();
    return claim;
  }

  /**
   * Waits for the amount. Users take turns, and each one's claims go by arrival as far as they fit.
   *
   * @return empty once the patience is used up
   */
  public synchronized Optional<Lease> take(
      String user, long amount, Duration patience, Cancellation cancellation) {
    Claim claim = new Claim(user, amount);
    waiting.add(claim);
    grantWaiting();
    long deadline = System.nanoTime() + patience.toNanos();
    Cancellation.Registration waking = cancellation.onCancel(this::wake);
    try (waking) {
      while (!claim.granted) {
        cancellation.throwIfCancelled();
        long left = deadline - System.nanoTime();
        if (left <= 0) {
          return Optional.empty();
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
      return Optional.of(claim);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      claim.close();
      throw new GatewayException(ErrorCode.QUERY_CANCELED, "the statement was interrupted", e);
    } finally {
      if (!claim.granted) {
        claim.close();
      }
    }
  }

  synchronized int waiting() {
    return waiting.size();
  }

  private synchronized void wake() {
    notifyAll();
  }

  private void grantWaiting() {
    for (Claim next = next(); next != null; next = next()) {
      waiting.remove(next);
      next.grant();
      notifyAll();
    }
  }

  /** While a user with nothing waits for room, those who have something take no more. */
  private @Nullable Claim next() {
    boolean makingRoom = false;
    for (Claim claim :
        waiting.stream().sorted(Comparator.comparingLong(each -> each.user.lastGrant)).toList()) {
      boolean first = claim.user.held == 0;
      if ((first || !makingRoom) && claim.fits()) {
        return claim;
      }
      makingRoom |= first;
    }
    return null;
  }

  private final class Claim implements Lease {
    private final String name;
    private final User user;
    private final long amount;
    private boolean granted;
    private boolean closed;

    Claim(String name, long amount) {
      this.name = name;
      this.user = users.computeIfAbsent(name, absent -> new User());
      this.amount = Math.min(amount, largest);
      user.claims++;
    }

    boolean fits() {
      long left = capacity - used - amount;
      return left >= reserve || left >= (user.held == 0 ? 0 : user.held + amount);
    }

    void grant() {
      granted = true;
      used += amount;
      user.held += amount;
      user.lastGrant = ++grants;
    }

    @Override
    public void close() {
      synchronized (Shares.this) {
        if (closed) {
          return;
        }
        closed = true;
        if (granted) {
          used -= amount;
          user.held -= amount;
        } else {
          waiting.remove(this);
        }
        if (--user.claims == 0) {
          users.remove(name);
        }
        if (!waiting.isEmpty()) {
          grantWaiting();
        }
      }
    }
  }
}
