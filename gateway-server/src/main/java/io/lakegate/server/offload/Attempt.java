package io.lakegate.server.offload;

import io.lakegate.api.error.TrinoError;
import io.lakegate.engine.trino.TrinoPage;
import io.lakegate.wire.trino.Answer;
import io.lakegate.wire.trino.Page;
import java.time.Duration;
import java.util.function.Supplier;

/** The gateway's own answer if it gets as far as a first row, and otherwise the cluster's. */
final class Attempt implements Answer {
  /**
   * How long the gateway may take to decide. Its own outages must not hold up the cluster's users.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final long startNanos = System.nanoTime();
  private final ClientGate gate;
  private final Supplier<Answer> otherwise;
  private final boolean keepsErrors;
  private Answer current;
  private boolean settled;
  private boolean cancelled;

  /**
   * @param keepsErrors whether our own errors are for the client
   */
  Attempt(Answer own, ClientGate gate, boolean keepsErrors, Supplier<Answer> otherwise) {
    this.current = own;
    this.gate = gate;
    this.keepsErrors = keepsErrors;
    this.otherwise = otherwise;
  }

  @Override
  public Page next() {
    Page page = current.next();
    if (settled) {
      return page;
    }
    TrinoPage read = TrinoPage.of(page.json());
    boolean tells = page.last() || read.head().has("columns");
    boolean ours = read.failed() ? keepsErrors || gate.wasCancelled() : !tells || gate.isOpen();
    boolean late = !tells && !keepsErrors && System.nanoTime() - startNanos > PATIENCE.toNanos();
    if (ours && !(late && gate.giveUp())) {
      settled = read.rows() > 0;
      return page;
    }
    synchronized (this) {
      if (cancelled) {
        throw TrinoError.USER_CANCELED.error("Query was canceled");
      }
      Answer next = otherwise.get();
      current.close();
      current = next;
    }
    settled = true;
    return current.next();
  }

  @Override
  public synchronized void cancel() {
    cancelled = true;
    current.cancel();
  }

  @Override
  public synchronized void close() {
    current.close();
  }
}
