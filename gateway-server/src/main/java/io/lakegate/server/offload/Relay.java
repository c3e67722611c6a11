package io.lakegate.server.offload;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.engine.trino.TrinoCluster;
import io.lakegate.engine.trino.TrinoPage;
import io.lakegate.pipeline.PassedStatement;
import io.lakegate.pipeline.session.PassThroughs;
import io.lakegate.server.state.StoredOffloads.Costs;
import io.lakegate.wire.trino.Answer;
import io.lakegate.wire.trino.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The cluster's own answer to a statement, page by page. */
final class Relay implements Answer {
  /** Pages that say nothing are skipped for this long, which spares the client its round trips. */
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  private final Visit visit;
  private final PassThroughs.Passage passage;
  private final PassedStatement statement;
  private final TrinoCluster cluster;
  private final Map<String, List<String>> headers;
  private final Executor threads;
  private final Set<Relay> open;
  private final Consumer<Relayed> onEnd;

  private boolean announced;
  private @Nullable List<TrinoPage> kept;
  private long bytes;
  private long rows;
  private volatile @Nullable String nextUri;
  private volatile boolean cancelledByClient;
  private final AtomicBoolean asked = new AtomicBoolean(true);

  /**
   * An answer that has been given to its end.
   *
   * @param id in the gateway's history
   * @param pages null if they were not wanted, or too large
   */
  record Relayed(
      String id, TrinoPage last, long rows, Costs costs, @Nullable List<TrinoPage> pages) {
    /** Empty if it has not failed. */
    String errorName() {
      return last.head().at("/error/errorName").asText();
    }
  }

  /**
   * @param announced whether the client has had its first page
   * @param keep whether the pages are wanted at the end
   * @param open holds it until it is closed
   */
  Relay(
      Visit visit,
      PassThroughs.Passage passage,
      boolean announced,
      boolean keep,
      Executor threads,
      Set<Relay> open,
      Consumer<Relayed> onEnd) {
    this.visit = visit;
    this.passage = passage;
    this.statement = passage.statement();
    this.cluster = visit.cluster().client();
    this.headers = visit.headers().forCluster();
    this.announced = announced;
    this.kept = keep ? new ArrayList<>() : null;
    this.threads = threads;
    this.onEnd = onEnd;
    this.open = open;
    open.add(this);
    statement.cancellation().onCancel(this::tellCluster);
  }

  @Override
  public Page next() {
    try {
      return passage.work(this::nextWithNews);
    } catch (RuntimeException e) {
      statement.fail(e);
      throw e;
    }
  }

  private Page nextWithNews() {
    long start = System.nanoTime();
    while (true) {
      TrinoCluster.Reply reply = ask();
      TrinoPage page = TrinoPage.of(reply.body());
      nextUri = page.nextUri();
      boolean last = page.nextUri() == null;
      note(page, last);
      if (last
          || !announced
          || page.rows() > 0
          || !reply.headers().isEmpty()
          || System.nanoTime() - start > QUIET_NANOS) {
        announced = true;
        return new Page(reply.headers(), page.json(), page.head().path("id").textValue(), last);
      }
    }
  }

  /** After a cancel it is still the cluster that says how a statement ended: a write may commit. */
  private TrinoCluster.Reply ask() {
    asked.set(true);
    String uri = nextUri;
    if (uri == null) {
      statement.cancellation().throwIfCancelled();
      if (visit.headers().impersonates() && !cluster.judgesImpersonation()) {
        throw new GatewayException(
            ErrorCode.INSUFFICIENT_PRIVILEGE,
            "this Trino is too old to judge whether the login may act as another user");
      }
      return cluster.submit(visit.request().sql(), headers);
    } else if (statement.cancellation().isCancelled()) {
      cluster.cancel(uri, headers);
    }
    return cluster.fetch(uri, headers);
  }

  private void note(TrinoPage page, boolean last) {
    rows += page.rows();
    if (page.rows() > 0 || last) {
      bytes += page.json().length;
      kept = bytes > Result.MAX_BYTES ? null : kept;
      if (kept != null) {
        kept.add(page);
      }
    }
    JsonNode written = page.head().path("updateCount");
    statement.addRows(written.isNumber() ? (last ? written.asLong() : 0) : page.rows());
    if (!last) {
      return;
    }
    Relayed all = new Relayed(statement.id(), page, rows, visit.cluster().costs(page), kept);
    statement.charge(all.costs().trinoCost());
    if (!page.failed()) {
      statement.succeed();
    } else {
      if (!cancelledByClient) {
        statement.cancellation().throwIfCancelled();
      }
      ErrorCode code =
          switch (all.errorName()) {
            case "USER_CANCELED" -> ErrorCode.QUERY_CANCELED;
            case "PERMISSION_DENIED" -> ErrorCode.INSUFFICIENT_PRIVILEGE;
            default -> ErrorCode.REJECTED_BY_ENGINE;
          };
      // Trino's message may quote a value that it hides from those who read our history.
      statement.fail(new GatewayException(code, "Trino failed it with " + all.errorName()));
    }
    onEnd.accept(all);
  }

  @Override
  public void cancel() {
    cancelledByClient = true;
    statement.cancellation().cancel("Query was canceled");
  }

  /**
   * Keeps the query alive for a client that reads slowly, if nothing has been fetched since the
   * last call.
   */
  void keepAlive() {
    String uri = nextUri;
    if (!asked.getAndSet(false) && uri != null) {
      threads.execute(() -> cluster.heartbeat(uri, headers));
    }
  }

  private void tellCluster() {
    String uri = nextUri;
    if (uri != null) {
      threads.execute(() -> cluster.cancel(uri, headers));
    }
  }

  /** Once the statement has ended, this changes nothing in its record. */
  @Override
  public void close() {
    open.remove(this);
    tellCluster();
    statement.fail(new GatewayException(ErrorCode.QUERY_CANCELED, "its client has left"));
    passage.close();
  }
}
