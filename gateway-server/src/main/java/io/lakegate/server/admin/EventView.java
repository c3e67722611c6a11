package io.lakegate.server.admin;

import io.lakegate.agent.config.TableNames;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.store.MaintenanceEvent.Status;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A maintenance event. Snapshot ids are text throughout the API, since JavaScript would round them.
 *
 * @param reason of a step that went wrong, only for admins: it may name files, and so partitions
 */
record EventView(
    String id,
    Instant startedAt,
    long durationMs,
    String table,
    MaintenanceEvent.Trigger trigger,
    Operation operation,
    Status status,
    List<String> sortKey,
    @Nullable String reason,
    Figures before,
    @Nullable Figures after,
    @Nullable String snapshotId) {
  private static final Set<Status> WENT_WELL =
      Set.of(Status.SUCCEEDED, Status.RECOMMENDED, Status.DRY_RUN);

  static EventView of(MaintenanceEvent event) {
    return new EventView(
        event.id(),
        event.startedAt(),
        event.duration().toMillis(),
        TableNames.spell(event.table()),
        event.trigger(),
        event.operation(),
        event.status(),
        event.sortKey(),
        event.reason(),
        event.before(),
        event.after(),
        event.snapshotId() == null ? null : event.snapshotId().toString());
  }

  EventView forViewer() {
    return WENT_WELL.contains(status)
        ? this
        : new EventView(
            id,
            startedAt,
            durationMs,
            table,
            trigger,
            operation,
            status,
            sortKey,
            null,
            before,
            after,
            snapshotId);
  }
}
