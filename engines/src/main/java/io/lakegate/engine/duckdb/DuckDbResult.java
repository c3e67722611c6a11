package io.lakegate.engine.duckdb;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.duckdb.DuckDbSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running DuckDB query. It computes only a bounded amount ahead of what has been pulled, unless
 * it is told to {@link #spool}.
 */
final class DuckDbResult implements ResultStream {
  private static final Logger LOG = LoggerFactory.getLogger(DuckDbResult.class);

  private final DuckDbSession session;
  private final Cancellation cancellation;
  private final List<Column> columns;
  private final BufferAllocator allocator;
  private final VectorSchemaRoot root;

  /** Guards what follows against the thread that spools. It is fair, so that a reader gets in. */
  private final ReentrantLock lock = new ReentrantLock(true);

  /** The rows come from these in turn: the first batch, the spool, the last batch, the session. */
  private @Nullable ArrowRecordBatch first;

  private @Nullable Spool spool;
  private @Nullable ArrowRecordBatch unspooled;
  private @Nullable GatewayException failure;
  private volatile boolean computed;
  private volatile boolean closed;
  private final AtomicLong spooledBytes = new AtomicLong();

  private volatile long lastRead = System.nanoTime();
  private volatile boolean reading;
  private Runnable onClose = () -> {};

  /** Reads the first batch of a query that has been started, and then takes the session over. */
  DuckDbResult(
      DuckDbSession session,
      Schema schema,
      List<Column> columns,
      BufferAllocator allocator,
      Cancellation cancellation) {
    this.session = session;
    this.cancellation = cancellation;
    this.columns = columns;
    this.allocator = allocator;
    this.first = compute();

    this.root = VectorSchemaRoot.create(schema, allocator);
  }

  void onClose(Runnable action) {
    onClose = action;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    if (closed) {
      throw new IllegalStateException("The result is closed");
    }
    reading = true;
    lock.lock();
    try (ArrowRecordBatch batch = take()) {
      if (batch != null) {
        new VectorLoader(root).load(batch);
      }
      return batch != null;
    } finally {
      lock.unlock();
      lastRead = System.nanoTime();
      reading = false;
    }
  }

  private @Nullable ArrowRecordBatch take() {
    cancellation.throwIfCancelled();
    if (!computed) {
      session.throwIfStopped();
    }
    ArrowRecordBatch batch = first;
    first = null;
    try {
      if (batch == null && spool != null) {
        batch = spool.take(allocator);
      }
    } catch (IOException e) {
      throw StorageErrors.translate(new UncheckedIOException(e));
    }
    if (batch == null) {
      batch = unspooled;
      unspooled = null;
    }
    return batch == null ? compute() : batch;
  }

  private @Nullable ArrowRecordBatch compute() {
    if (failure != null) {
      throw failure;
    } else if (computed) {
      return null;
    }
    try {
      ArrowRecordBatch batch = session.nextBatch();
      if (batch == null) {
        computed = true;
        session.close();
      }
      return batch;
    } catch (GatewayException e) {
      failure = e;
      throw e;
    }
  }

  /**
   * Moves one more batch to disk. After the last, the query has ended and holds no memory of
   * DuckDB's. False if there is no more to move, or the reader is back.
   */
  boolean spool() {
    lock.lock();
    try {
      if (closed || computed || reading || unspooled != null) {
        return false;
      }
      ArrowRecordBatch batch = compute();
      if (batch == null) {
        return false;
      }
      unspooled = batch;
      if (spool == null) {
        spool = new Spool(session.stagingFile());
      }
      spool.add(batch);
      spooledBytes.addAndGet(batch.computeBodyLength());
      batch.close();
      unspooled = null;
      return true;
    } catch (GatewayException e) {
      // The reader gets the error in its turn.
      computed = true;
      session.close();
      return false;
    } catch (IOException e) {
      LOG.warn("An idle result stays in memory: {}", e.toString());
      return false;
    } finally {
      lock.unlock();
    }
  }

  /** Zero while it is being read. */
  Duration idleTime() {
    return reading ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - lastRead);
  }

  boolean holdsQuery() {
    return !computed && !closed;
  }

  long spooledBytes() {
    return closed ? 0 : spooledBytes.get();
  }

  @Override
  public VectorSchemaRoot batch() {
    return columns.isEmpty()
        ? new VectorSchemaRoot(List.of(), List.of(), root.getRowCount())
        : root;
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (!lock.tryLock()) {
      session.stop();
      lock.lock();
    }
    try {
      session.close();
      AutoCloseables.close(first, unspooled, root, spool);
    } catch (Exception e) {
      LOG.warn("Could not close a DuckDB result", e);
    } finally {
      lock.unlock();
      onClose.run();
    }
  }
}
