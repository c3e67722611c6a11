package io.lakegate.wire.trino;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakegate.api.access.Lease;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.query.Amounts;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One statement's pages, numbered from 0. The newest can be fetched again. Thread-safe. */
final class Exchange {
  /** Time to fetch how a cancelled statement ended. Clients seldom come back for that. */
  private static final Duration AFTER_CANCEL = Duration.ofSeconds(10);

  private final String secret;
  private final String owner;
  private final Lease place;
  private final InstantSource clock;
  private final ReentrantLock turn = new ReentrantLock();

  private volatile String id;
  private volatile @Nullable Answer answer;
  private volatile Instant lastHeard;
  private volatile @Nullable Instant cancelledAt;
  private volatile Page page = Pages.queued();
  private long number;

  /** The next page, once there is no answer to ask. */
  private @Nullable Page ending;

  /** Closes {@code place} when the statement is cancelled or ends; it must bear both. */
  Exchange(String id, String secret, String owner, Lease place, InstantSource clock) {
    this.id = id;
    this.secret = secret;
    this.owner = owner;
    this.place = place;
    this.clock = clock;
    this.lastHeard = clock.instant();
  }

  String id() {
    return id;
  }

  String secret() {
    return secret;
  }

  String owner() {
    return owner;
  }

  /** Makes page 0. An error waits for page 1, where every client looks for it. */
  void begin(Supplier<Answer> start) {
    turn.lock();
    try {
      Answer started = start.get();
      answer = started;
      show(started.next());
    } catch (RuntimeException e) {
      end(Pages.failure(e));
    } finally {
      heard();
      turn.unlock();
    }
  }

  Page fetch(long wanted) {
    turn.lock();
    try {
      if (wanted == number + 1 && !page.last()) {
        show(next());
        number = wanted;
      } else if (wanted != number) {
        throw new Refusal(410, "Only the last page that was sent, and the next, can be fetched.");
      }
      return page;
    } finally {
      heard();
      turn.unlock();
    }
  }

  private Page next() {
    try {
      Answer source = answer;
      return source == null ? requireNonNull(ending) : source.next();
    } catch (RuntimeException e) {
      return Pages.failure(e);
    }
  }

  private void show(Page next) {
    page = next;
    if (next.id() != null) {
      id = next.id();
    }
    if (next.last()) {
      end(next);
    }
  }

  void heard() {
    lastHeard = clock.instant();
  }

  Instant lastHeard() {
    return lastHeard;
  }

  void cancel() {
    cancelledAt = requireNonNullElse(cancelledAt, clock.instant());
    place.close();
    Answer source = answer;
    if (source != null) {
      source.cancel();
    }
  }

  /** Ends the statement if its client has been silent for too long. */
  void expire(Duration patience) {
    if (!turn.tryLock()) {
      return;
    }
    try {
      Instant cancel = cancelledAt;
      Instant end = cancel == null ? lastHeard.plus(patience) : cancel.plus(AFTER_CANCEL);
      if (end.isBefore(clock.instant())) {
        stop(
            cancel != null
                ? Pages.cancelled()
                : TrinoError.ABANDONED_QUERY.error(
                    "The query was abandoned: its client fetched no page for "
                        + Amounts.time(patience)));
      }
    } finally {
      turn.unlock();
    }
  }

  /** Ends a statement that is still open, with this error for its next page. */
  void stop(GatewayException reason) {
    Answer source = answer;
    if (source != null) {
      source.cancel();
      turn.lock();
      try {
        end(Pages.failure(reason));
        heard();
      } finally {
        turn.unlock();
      }
    }
  }

  private void end(Page last) {
    ending = last;
    place.close();
    Answer source = answer;
    answer = null;
    if (source != null) {
      source.close();
    }
  }

  boolean hasEnded() {
    return answer == null;
  }

  /** About the heap that is kept for a repeated fetch. */
  long weight() {
    return 1_000L + page.json().length;
  }
}
