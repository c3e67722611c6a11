package io.lakegate.wire.trino;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Has a worker make each page while the client reads the one before. */
final class LocalAnswer implements Answer {
  private static final long POLL_MILLIS = 1_000;
  private static final long CANCEL_AGAIN_MILLIS = 100;

  private final LocalRun run;
  private final Executor workers;
  private final ScheduledExecutorService timer;
  private boolean announced;
  private boolean stopped;
  private @Nullable CompletableFuture<Page> coming;

  LocalAnswer(LocalRun run, Executor workers, ScheduledExecutorService timer) {
    this.run = run;
    this.workers = workers;
    this.timer = timer;
  }

  @Override
  public Page next() {
    if (!announced) {
      announced = true;
      return Pages.queued();
    }
    CompletableFuture<Page> awaited = coming();
    try {
      Page page = awaited.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      return page.last() || advance() ? page : next();
    } catch (TimeoutException stillWorking) {
      return run.progress();
    } catch (ExecutionException e) {
      return Pages.failure(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Pages.failure(Pages.cancelled());
    }
  }

  private synchronized CompletableFuture<Page> coming() {
    if (coming == null) {
      coming = CompletableFuture.supplyAsync(run::nextPage, workers);
    }
    return coming;
  }

  /** False if a cancel has put the last page in the place of this one. */
  private synchronized boolean advance() {
    if (stopped) {
      return false;
    }
    coming = CompletableFuture.supplyAsync(run::nextPage, workers);
    return true;
  }

  /** A write that has committed all the same still says so. */
  @Override
  public synchronized void cancel() {
    if (stopped) {
      return;
    }
    stopped = true;
    run.cancel();
    CompletableFuture<Page> working =
        coming == null ? CompletableFuture.completedFuture(Pages.queued()) : coming;
    coming = working.thenApplyAsync(page -> page.last() ? page : run.nextPage(), workers);
    cancelUntil(working);
  }

  /** A session has nothing to stop between the steps of a statement. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private void cancelUntil(CompletableFuture<Page> working) {
    if (!working.isDone()) {
      run.cancel();
      timer.schedule(() -> cancelUntil(working), CANCEL_AGAIN_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  /** The page that ends a run also closes it. */
  @Override
  public void close() {
    if (!run.hasEnded()) {
      cancel();
    }
  }
}
