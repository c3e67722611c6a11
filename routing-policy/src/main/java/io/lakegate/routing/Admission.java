package io.lakegate.routing;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One engine's slots, and the queue for them. No user can take them all: the last quarter is for
 * users who have fewer than are free. Slots go by priority, then to the user who has the fewest or
 * has waited longest for one, then by arrival. Thread-safe.
 */
final class Admission {
  private final String engine;
  private final Limits limits;
  private final InstantSource clock;
  private final ReentrantLock lock = new ReentrantLock();
  private final Set<Ticket> running = new HashSet<>();
  private final Map<String, Lane> lanes = new HashMap<>();
  private int queued;
  private long tickets;
  private long admissions;
  private boolean draining;

  /**
   * What a new statement would meet.
   *
   * @param sharingMillis the delay from sharing the engine with those that run
   * @param waitMillis the time in the queue
   */
  record Load(int running, int queued, double sharingMillis, double waitMillis) {}

  /** The statements of one user, who has some. */
  private static final class Lane {
    final TreeSet<Ticket> queue =
        new TreeSet<>(
            Comparator.<Ticket>comparingInt(ticket -> -ticket.priority)
                .thenComparingLong(ticket -> ticket.number));
    int running;
    long lastAdmission;
  }

  /** A place in the queue, and then a slot. Closing it again does nothing. */
  final class Ticket implements AutoCloseable {
    private final long number = tickets++;
    private final Condition changed = lock.newCondition();
    private final String user;
    private final Lane lane;
    private final int priority;
    private final double millis;
    private long admittedAt;
    private @Nullable String refusal;

    private Ticket(String user, int priority, double millis) {
      this.user = user;
      this.lane = lanes.computeIfAbsent(user, absent -> new Lane());
      this.priority = priority;
      this.millis = millis;
    }

    @Override
    public void close() {
      locked(
          () -> {
            if (running.remove(this)) {
              lane.running--;
            }
            leaveQueue(this);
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
  Ticket admit(String user, int priority, double millis, Cancellation cancellation) {
    lock.lock();
    try {
      Ticket ticket = new Ticket(user, priority, millis);
      ticket.lane.queue.add(ticket);
      queued++;
      admitNext();
      if (queued > limits.maxQueued()) {
        refuse(lastInLine(), "its queue is full (max-queued: " + limits.maxQueued() + ")");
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
      leaveQueue(ticket);
    }
  }

  private void admitNext() {
    for (Ticket next = firstInLine(); next != null; next = firstInLine()) {
      if (draining) {
        refuse(next, "it is drained");
      } else {
        next.admittedAt = clock.millis();
        next.lane.running++;
        next.lane.lastAdmission = ++admissions;
        running.add(next);
        leaveQueue(next);
        next.changed.signal();
      }
    }
  }

  private boolean hasSlotFor(int held) {
    int free = limits.maxConcurrent() - running.size();
    return free > limits.maxConcurrent() / 4 || free > held;
  }

  private @Nullable Ticket firstInLine() {
    return queued == 0
        ? null
        : lanes.values().stream()
            .filter(lane -> !lane.queue.isEmpty() && (draining || hasSlotFor(lane.running)))
            .map(lane -> lane.queue.first())
            .min(
                Comparator.<Ticket>comparingInt(ticket -> -ticket.priority)
                    .thenComparingInt(ticket -> ticket.lane.running)
                    .thenComparingLong(ticket -> ticket.lane.lastAdmission)
                    .thenComparingLong(ticket -> ticket.number))
            .orElse(null);
  }

  /** Of the lowest priority, the newest statement of the user who has the most waiting. */
  private Ticket lastInLine() {
    return lanes.values().stream()
        .filter(lane -> !lane.queue.isEmpty())
        .map(lane -> lane.queue.last())
        .max(
            Comparator.<Ticket>comparingInt(ticket -> -ticket.priority)
                .thenComparingInt(ticket -> ticket.lane.queue.size())
                .thenComparingLong(ticket -> ticket.number))
        .orElseThrow();
  }

  private void leaveQueue(Ticket ticket) {
    Lane lane = ticket.lane;
    if (lane.queue.remove(ticket)) {
      queued--;
    }
    if (lane.running == 0 && lane.queue.isEmpty()) {
      lanes.remove(ticket.user, lane);
    }
  }

  private void refuse(Ticket ticket, String why) {
    leaveQueue(ticket);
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

  /** Whether any of the user's statements runs or waits. */
  boolean isUsedBy(String user) {
    lock.lock();
    try {
      return lanes.containsKey(user);
    } finally {
      lock.unlock();
    }
  }

  /** Each running statement delays a new one for as long as both have work left. */
  Load load(String user, int priority, double workMillis) {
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
      Lane own = lanes.getOrDefault(user, new Lane());
      if (!hasSlotFor(own.running)) {
        wait = soonest;
        for (Lane lane : lanes.values()) {
          wait += millisAhead(lane, priority, own.queue.size() + 1);
        }
      }
      return new Load(running.size(), queued, sharing, wait);
    } finally {
      lock.unlock();
    }
  }

  /** All of a higher priority go first, and of the same priority one in each round. */
  private static double millisAhead(Lane lane, int priority, int rounds) {
    double millis = 0;
    int equals = 0;
    for (Ticket ticket : lane.queue) {
      if (ticket.priority < priority || (ticket.priority == priority && ++equals > rounds)) {
        break;
      }
      millis += ticket.millis;
    }
    return millis;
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
