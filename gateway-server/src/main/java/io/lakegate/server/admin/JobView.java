package io.lakegate.server.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a procedure, as it is stored and shown.
 *
 * @param progress from 0 to 1
 * @param step what it is doing, in a few words
 * @param events one for each step so far; the newest 100
 * @param result the procedure's first 1,000 rows, out of {@code resultRows}
 */
record JobView(
    String id,
    String table,
    String operation,
    boolean dryRun,
    @Nullable ObjectNode arguments,
    String author,
    Instant createdAt,
    @Nullable Instant endedAt,
    Status status,
    double progress,
    String step,
    List<EventView> events,
    @Nullable List<ObjectNode> result,
    int resultRows,
    @Nullable String error) {

  enum Status {
    QUEUED,
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED,
    /** Its replica has stopped reporting. The table's events tell what it had committed. */
    LOST;

    boolean isOver() {
      return this != QUEUED && this != RUNNING;
    }
  }

  /** Without what may hold a table's values: conditions, files' paths and messages. */
  JobView forViewer() {
    return new JobView(
        id,
        table,
        operation,
        dryRun,
        null,
        author,
        createdAt,
        endedAt,
        status,
        progress,
        step,
        events.stream().map(EventView::forViewer).toList(),
        null,
        resultRows,
        null);
  }

  JobView lost() {
    return new JobView(
        id,
        table,
        operation,
        dryRun,
        arguments,
        author,
        createdAt,
        null,
        Status.LOST,
        progress,
        step,
        events,
        null,
        0,
        "The gateway that ran this job has stopped reporting on it.");
  }
}
