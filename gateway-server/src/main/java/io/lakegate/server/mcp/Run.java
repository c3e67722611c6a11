package io.lakegate.server.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Notice;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.Weights;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A statement that an agent has sent, and what has become of it. One that needs approval holds no
 * thread: it is sent again when the agent asks after the grant.
 */
final class Run {
  enum Status {
    RUNNING,
    AWAITING_APPROVAL,
    SUCCEEDED,
    FAILED,
    CANCELLED
  }

  private static final long POLL_MILLIS = 200;

  private final String id = UUID.randomUUID().toString();
  private final ToolCaller.Owner owner;
  private final Sql sql;
  private Status status = Status.RUNNING;
  private @Nullable QuerySession session;
  private @Nullable Notice approval;
  private @Nullable Answer answer;
  private @Nullable ToolCaller answered;
  private @Nullable GatewayException failure;
  private boolean cancelRequested;

  Run(ToolCaller.Owner owner, Sql sql) {
    this.owner = owner;
    this.sql = sql;
  }

  String id() {
    return id;
  }

  ToolCaller.Owner owner() {
    return owner;
  }

  Sql sql() {
    return sql;
  }

  synchronized Status status() {
    return status;
  }

  synchronized long size() {
    return sql.text().length() + (answer == null ? 0 : answer.size());
  }

  /** Blocks until the statement has ended, or has been held for approval. */
  void execute(ToolCaller agent) {
    try (QuerySession opened = agent.open()) {
      attach(opened);
      // The lease ends with the session.
      opened.keep(sql, Weights.ofText(sql.text()) + Weights.ofValues(sql.parameters()));
      Answer result = Answer.of(opened, sql, this::notice);
      synchronized (this) {
        answer = result;
        answered = agent;
        end(Status.SUCCEEDED);
      }
    } catch (RuntimeException | Error e) {
      fail(ErrorAdvice.improve(Tool.known(e), sql.text(), agent));
    }
  }

  private synchronized void attach(QuerySession opened) {
    if (cancelRequested) {
      throw new GatewayException(ErrorCode.QUERY_CANCELED, "cancelled");
    }
    session = opened;
  }

  private synchronized void notice(Notice notice) {
    if (notice.kind() == Notice.Kind.AWAITING_APPROVAL) {
      approval = notice;
    }
  }

  synchronized void fail(GatewayException reason) {
    if (status == Status.SUCCEEDED) {
      return;
    }
    boolean held = reason.code() == ErrorCode.APPROVAL_PENDING && approval != null;
    if (cancelRequested && (held || reason.code() == ErrorCode.QUERY_CANCELED)) {
      end(Status.CANCELLED);
    } else if (held) {
      end(Status.AWAITING_APPROVAL);
    } else {
      failure = reason;
      end(Status.FAILED);
    }
  }

  private void end(Status next) {
    status = next;
    session = null;
    notifyAll();
  }

  /**
   * Drops the rows if the agent, with the rights and guards that it has now, might not get them.
   */
  synchronized void checkAccess(ToolCaller agent) {
    if (answer != null && answer.hasRows()) {
      try {
        agent.requireAccessOf(requireNonNull(answered));
      } catch (GatewayException e) {
        answer = null;
        failure = e;
        status = Status.FAILED;
      }
    }
  }

  /** Empty unless it is waiting for one. */
  synchronized Optional<String> approvalId() {
    return Optional.ofNullable(status == Status.AWAITING_APPROVAL ? approval : null)
        .map(Notice::approvalId);
  }

  /** True for the one caller who must then {@link #execute} it, or {@link #fail} it. */
  synchronized boolean resume(String approvalId) {
    boolean first = approvalId().filter(approvalId::equals).isPresent();
    if (first) {
      status = Status.RUNNING;
    }
    return first;
  }

  /**
   * A write may still succeed. A cancel can miss a statement that is starting, so it is repeated.
   */
  synchronized void cancel() {
    cancelRequested = true;
    if (status == Status.AWAITING_APPROVAL) {
      end(Status.CANCELLED);
    } else if (session != null) {
      session.cancel();
    }
  }

  synchronized boolean isCancelRequested() {
    return cancelRequested;
  }

  /** Waits a moment, or less if the status changes. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  synchronized void pause(Status seen) throws InterruptedException {
    if (status == seen) {
      wait(POLL_MILLIS);
    }
  }

  synchronized ObjectNode report(int offset, int limit) {
    ObjectNode reply =
        Tool.object().put("query_id", id).put("status", status.name().toLowerCase(Locale.ROOT));
    if (answer != null) {
      answer.page(reply, offset, limit);
    } else if (failure != null) {
      reply.set("error", ErrorAdvice.describe(failure, sql.text()));
    } else if (status == Status.AWAITING_APPROVAL) {
      Notice held = requireNonNull(approval);
      reply
          .put("approval_id", held.approvalId())
          .putArray("notes")
          .add(held.message())
          .add("a person must grant it; tell your user the approval_id")
          .add("then call get_query, which starts the statement");
    } else if (status == Status.RUNNING) {
      reply.putArray("notes").add("call get_query for the result, or cancel_query");
    }
    return reply;
  }
}
