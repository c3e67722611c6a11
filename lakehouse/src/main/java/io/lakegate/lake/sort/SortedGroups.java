package io.lakegate.lake.sort;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lakegate.lake.sort.RowGroupEncoder.Encoded;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A merge's rows as row groups, in order, for one reader. Several threads work ahead of it. Each
 * has the merge to itself while it takes a row group's rows, and then encodes them.
 */
final class SortedGroups implements AutoCloseable {
  /** So many groups for each thread keep it busy while a finished file is being seen to. */
  private static final int AHEAD = 16;

  private final RunMerge merge;
  private final SortJob job;
  private final ExecutorService threads;
  private final Deque<RowGroupEncoder> idle = new ConcurrentLinkedDeque<>();
  private final Queue<CompletableFuture<Encoded>> unclaimed = new ConcurrentLinkedQueue<>();
  private final Queue<CompletableFuture<Encoded>> coming = new ArrayDeque<>();
  private long rowsLeft;
  private long largest;

  SortedGroups(RunMerge merge, SortJob job) {
    this.merge = merge;
    this.job = job;
    this.rowsLeft = merge.rows();
    this.threads = Executors.newFixedThreadPool(job.threads());
  }

  long rowsLeft() {
    return rowsLeft;
  }

  /** The next row group, while there are {@link #rowsLeft}. */
  Encoded peek() throws IOException {
    long each = largest == 0 ? 1 : Math.max(1, Math.min(AHEAD, job.threadBytes() / largest));
    long wanted = Math.min(each * job.threads() + 1, (rowsLeft - 1) / job.rowGroupRows() + 1);
    while (coming.size() < wanted) {
      CompletableFuture<Encoded> group = new CompletableFuture<>();
      coming.add(group);
      unclaimed.add(group);
      threads.execute(this::encodeNext);
    }
    try {
      return coming.element().join();
    } catch (CompletionException e) {
      Throwables.throwIfInstanceOf(requireNonNull(e.getCause()), IOException.class);
      throw e;
    }
  }

  Encoded take() throws IOException {
    Encoded next = peek();
    coming.remove();
    rowsLeft -= next.group().getNum_rows();
    largest = Math.max(largest, next.group().getTotal_compressed_size());
    return next;
  }

  private void encodeNext() {
    CompletableFuture<Encoded> group = null;
    try {
      RowGroupEncoder encoder;
      synchronized (merge) {
        group = unclaimed.remove();
        encoder = idle.isEmpty() ? new RowGroupEncoder(job.columns(), job.level()) : idle.pop();
        merge.fill(encoder.batch(), job.rowGroupRows(), job.rowGroupBytes());
      }
      Encoded encoded = encoder.encode();
      idle.push(encoder);
      group.complete(encoded);
    } catch (IOException | RuntimeException | Error e) {
      requireNonNull(group).completeExceptionally(e);
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    Uninterruptibles.awaitTerminationUninterruptibly(threads);
    idle.forEach(RowGroupEncoder::close);
  }
}
