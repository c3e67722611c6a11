package io.lakegate.pipeline.session;

import io.lakegate.api.query.Caller;
import io.lakegate.api.session.Backend;
import io.lakegate.api.session.TransactionState;
import io.lakegate.pipeline.catalog.Activity;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the open PostgreSQL sessions are doing. Thread-safe. */
final class Backends {
  /** As PostgreSQL's {@code track_activity_query_size}. */
  private static final int QUERY_LENGTH = 1024;

  private final Map<Entry, Backend> open = new ConcurrentHashMap<>();
  private final Clock clock;

  Backends(Clock clock) {
    this.clock = clock;
  }

  /** The entry is listed once it has a backend. */
  Entry entry(Caller caller) {
    return new Entry(caller);
  }

  private Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MICROS);
  }

  /** One session's part. It writes to it, and the user's other sessions read it. */
  final class Entry {
    private final String user;
    private final Instant connected = now();
    private Caller caller;
    private String state = "idle";
    private Instant stateChanged = connected;
    private String query = "";
    private @Nullable Instant queryStarted;

    private Entry(Caller caller) {
      this.user = caller.user();
      this.caller = caller;
    }

    void attach(Backend backend) {
      open.put(this, backend);
    }

    void close() {
      open.remove(this);
    }

    synchronized void began(String sql) {
      int end = Math.min(sql.length(), QUERY_LENGTH);
      boolean splitsPair = end < sql.length() && Character.isLowSurrogate(sql.charAt(end));
      query = sql.substring(0, splitsPair ? end - 1 : end);
      state = "active";
      stateChanged = now();
      queryStarted = stateChanged;
    }

    synchronized void ended(Caller current, TransactionState transaction) {
      caller = current;
      stateChanged = now();
      state =
          switch (transaction) {
            case IDLE -> "idle";
            case ACTIVE -> "idle in transaction";
            case FAILED -> "idle in transaction (aborted)";
          };
    }

    List<Activity> ofSameUser() {
      return open.entrySet().stream()
          .filter(each -> each.getKey().user.equals(user))
          .map(each -> each.getKey().activity(each.getValue(), each.getKey().equals(this)))
          .sorted(Comparator.comparing(activity -> activity.backend().processId()))
          .toList();
    }

    private synchronized Activity activity(Backend backend, boolean own) {
      return new Activity(
          backend,
          own,
          caller.endpoint(),
          caller.application(),
          connected,
          state,
          stateChanged,
          query,
          queryStarted);
    }
  }
}
