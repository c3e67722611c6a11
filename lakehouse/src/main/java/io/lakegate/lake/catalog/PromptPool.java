package io.lakegate.lake.catalog;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.util.ThreadPools;

/**
 * Iceberg's worker pool, for work that a client waits for. Iceberg asks its tasks whether they are
 * done and sleeps 10 ms if not, some six times in a commit. Here the question waits for the task.
 */
public final class PromptPool extends AbstractExecutorService {
  public static final ExecutorService INSTANCE = new PromptPool();

  private PromptPool() {}

  @Override
  protected <T> RunnableFuture<T> newTaskFor(Runnable work, T result) {
    return new FutureTask<>(work, result) {
      @Override
      public boolean isDone() {
        try {
          get();
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
        } catch (ExecutionException | CancellationException e) {
          return true; // The caller's own get() reports it.
        }
        return super.isDone();
      }
    };
  }

  @Override
  public void execute(Runnable task) {
    ThreadPools.getWorkerPool().execute(task);
  }

  @Override
  public void shutdown() {
    throw new UnsupportedOperationException("The pool is shared");
  }

  @Override
  public List<Runnable> shutdownNow() {
    throw new UnsupportedOperationException("The pool is shared");
  }

  @Override
  public boolean isShutdown() {
    return false;
  }

  @Override
  public boolean isTerminated() {
    return false;
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return false;
  }
}
