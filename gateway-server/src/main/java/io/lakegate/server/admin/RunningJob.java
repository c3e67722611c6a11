package io.lakegate.server.admin;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.agent.MaintenanceListener;
import io.lakegate.agent.config.TableNames;
import io.lakegate.agent.procedure.Procedures;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import io.lakegate.server.admin.JobView.Status;
import io.lakegate.server.http.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A job of this process, and how far it has come. Thread-safe. */
final class RunningJob implements MaintenanceListener {
  private static final int MAX_EVENTS = 100;
  private static final int MAX_ROWS = 1000;

  /** The part of the bar that a rewrite fills. The other steps touch only metadata. */
  private static final double REWRITE_FROM = 0.05;

  private static final double REWRITE_TO = 0.9;
  private static final double STEP = 0.02;

  final String id = UUID.randomUUID().toString();
  final Cancellation cancellation = new Cancellation();
  final Order order;

  private final Instant createdAt;
  private final List<EventView> events = new ArrayList<>();
  private Status status = Status.QUEUED;
  private double progress;
  private String step = "waiting for a worker";
  private @Nullable Instant endedAt;
  private @Nullable List<ObjectNode> result;
  private int resultRows;
  private @Nullable String error;

  /** What was asked for, and by whom. */
  record Order(
      TableName table, String operation, ObjectNode arguments, boolean dryRun, String author) {}

  RunningJob(Order order, Instant createdAt) {
    this.order = order;
    this.createdAt = createdAt;
  }

  /** False if it was cancelled while it waited. */
  synchronized boolean begin() {
    if (status != Status.QUEUED) {
      return false;
    }
    status = Status.RUNNING;
    step =
        order.operation().equals("simulate_layouts")
            ? "trying layouts on a temporary branch"
            : "examining the table";
    return true;
  }

  void cancel(String why, Instant now) {
    cancellation.cancel(why);
    synchronized (this) {
      if (status == Status.QUEUED) {
        error = why;
        end(Status.CANCELLED, now);
      }
    }
  }

  @Override
  public synchronized void rewriting(TableName table, List<String> sortKey, String reason) {
    step = sortKey.isEmpty() ? "merging files" : "sorting by " + String.join(", ", sortKey);
    progress = Math.max(progress, REWRITE_FROM);
  }

  @Override
  public synchronized void progress(TableName table, double fraction) {
    progress = Math.max(progress, REWRITE_FROM + fraction * (REWRITE_TO - REWRITE_FROM));
  }

  @Override
  public synchronized void recorded(MaintenanceEvent event) {
    events.add(EventView.of(event));
    if (events.size() > MAX_EVENTS) {
      events.remove(0);
    }
    step =
        event.operation().label().replace('_', ' ')
            + ": "
            + event.status().label().replace('_', ' ');
    progress = Math.min(1 - STEP, progress + STEP);
  }

  /** {@code maintain} goes on after a step that fails, and returns as usual. */
  synchronized void finish(List<List<@Nullable Object>> rows, Instant now) {
    List<Column> columns = Procedures.columns(order.operation());
    result = rows.stream().limit(MAX_ROWS).map(row -> named(columns, row)).toList();
    resultRows = rows.size();
    progress = 1;
    for (EventView event : events) {
      boolean failed =
          event.status() == MaintenanceEvent.Status.UNKNOWN
              || (event.status() == MaintenanceEvent.Status.FAILED && !wasRetried(event));
      if (failed && error == null) {
        error = event.operation().label() + ": " + event.reason();
      }
    }
    end(error == null ? Status.SUCCEEDED : Status.FAILED, now);
  }

  private boolean wasRetried(EventView failed) {
    return events.subList(events.indexOf(failed), events.size()).stream()
        .anyMatch(
            later ->
                later.operation() == failed.operation()
                    && later.status() == MaintenanceEvent.Status.SUCCEEDED);
  }

  synchronized void fail(GatewayException failure, Instant now) {
    error = failure.getMessage() + failure.hint().map(hint -> ". " + hint).orElse("");
    end(failure.code() == ErrorCode.QUERY_CANCELED ? Status.CANCELLED : Status.FAILED, now);
  }

  private void end(Status outcome, Instant now) {
    status = outcome;
    step = "ended";
    endedAt = now;
  }

  private static ObjectNode named(List<Column> columns, List<@Nullable Object> row) {
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      Object value = row.get(i);
      if (value == null) {
        object.putNull(name);
      } else {
        boolean snapshot = name.endsWith("snapshot_id") || name.endsWith("_ref");
        object.set(name, Json.tree(snapshot ? value.toString() : value));
      }
    }
    return object;
  }

  synchronized JobView view() {
    return new JobView(
        id,
        TableNames.spell(order.table()),
        order.operation(),
        order.dryRun(),
        order.arguments(),
        order.author(),
        createdAt,
        endedAt,
        status,
        progress,
        step,
        List.copyOf(events),
        result,
        resultRows,
        error);
  }
}
