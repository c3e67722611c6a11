package io.lakegate.routing;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One engine's slots, and the queue for them: by priority, then by arrival. Thread-safe. */
final class Admission {
  private final String engine;
  private final Limits limits;
  private final InstantSource clock;
  private final ReentrantLock lock = new ReentrantLock();
  private final Set<Ticket> running = new HashSet<>();
  private final TreeSet<Ticket> queue =
      new TreeSet<>(
          Comparator.<Ticket>comparingInt(ticket -> -ticket.priority)
              .thenComparingLong(ticket -> ticket.number));
  private long tickets;
  private boolean draining;

  /**
   * What a new statement would meet.
   *
   * @param sharingMillis the delay from sharing the engine with those that run
   * @param waitMillis the time in the queue
   */
  record Load(int running, int queued, double sharingMillis, double waitMillis) {}

  /** A place in the queue, and then a slot. Closing it again does nothing. */
  final class Ticket implements AutoCloseable {
    private final long number = tickets++;
    private final Condition changed = lock.newCondition();
    private final int priority;
    private final double millis;
    private long admittedAt;
    private @Nullable String refusal;

    private Ticket(int priority, double millis) {
      this.priority = priority;
      this.millis = millis;
    }

    @Override
    public void close() {
      locked(
          () -> {
            queue.remove(this);
            running.remove(this);
            admitNext();
          });
    }
  }

  Admission(String engine, Limits limits, InstantSource clock) {
    this.engine = engine;
    this.limits = limits;
    this.clock = clock;
  }

  /**
   * Waits for a slot.
   *
   * @param millis how long the statement is expected to hold it
   * @throws GatewayException if the statement is cancelled, or the queue will not keep it
   */
  Ticket admit(int priority, double millis, Cancellation cancellation) {
    lock.lock();
    try {
      Ticket ticket = new Ticket(priority, millis);
      queue.add(ticket);
      admitNext();
      if (queue.size() > limits.maxQueued()) {
        refuse(queue.last(), "its queue is full (max-queued: " + limits.maxQueued() + ")");
      }
      if (!running.contains(ticket)) {
        await(ticket, cancellation);
      }
      return ticket;
    } finally {
      lock.unlock();
    }
  }

  private void await(Ticket ticket, Cancellation cancellation) {
    Cancellation.Registration registration =
        cancellation.onCancel(() -> locked(ticket.changed::signal));
    try (registration) {
      long nanos = limits.queueTimeout().toNanos();
      while (!running.contains(ticket)) {
        cancellation.throwIfCancelled();
        if (ticket.refusal != null || nanos <= 0) {
          throw new GatewayException(
                  ErrorCode.TOO_MANY_CONNECTIONS,
                  "engine \"%s\" did not take the statement: %s"
                      .formatted(
                          engine,
                          Objects.requireNonNullElse(
                              ticket.refusal, "no slot came free within its queue-timeout")))
              .withHint("Nothing has run. Try again later.");
        }
        nanos = ticket.changed.awaitNanos(nanos);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      ticket.close();
      throw new GatewayException(ErrorCode.QUERY_CANCELED, "the statement was interrupted", e);
    } finally {
      queue.remove(ticket);
    }
  }

  private void admitNext() {
    while (!queue.isEmpty() && (draining || running.size() < limits.maxConcurrent())) {
      Ticket next = queue.first();
      if (draining) {
        refuse(next, "it is drained");
      } else {
        queue.remove(next);
        next.admittedAt = clock.millis();
        running.add(next);
        next.changed.signal();
      }
    }
  }

  private void refuse(Ticket ticket, String why) {
    queue.remove(ticket);
    ticket.refusal = why;
    ticket.changed.signal();
  }

  /** While it drains, running statements finish, and all others are turned away. */
  void setDraining(boolean drain) {
    locked(
        () -> {
          draining = drain;
          admitNext();
        });
  }

  boolean isDraining() {
    lock.lock();
    try {
      return draining;
    } finally {
      lock.unlock();
    }
  }

  /** Each running statement delays a new one for as long as both have work left. */
  Load load(int priority, double workMillis) {
    lock.lock();
    try {
      long now = clock.millis();
      double sharing = 0;
      double soonest = Double.MAX_VALUE;
      for (Ticket ticket : running) {
        // One that has overrun its estimate is taken to need as long again as the overrun.
        double left = Math.abs(ticket.millis - (double) (now - ticket.admittedAt));
        sharing += Math.min(left, workMillis);
        soonest = Math.min(soonest, left);
      }
      double wait = 0;
      if (running.size() >= limits.maxConcurrent()) {
        wait =
            soonest
                + queue.stream()
                    .filter(ticket -> ticket.priority >= priority)
                    .mapToDouble(ticket -> ticket.millis)
                    .sum();
      }
      return new Load(running.size(), queue.size(), sharing, wait);
    } finally {
      lock.unlock();
    }
  }

  private void locked(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }
}
