package io.lakegate.wire.transport;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries one connection's messages from the event loop to a worker, in order. It borrows a thread
 * only while there are messages, and stops reading the socket while too many wait.
 */
final class Inbox<M> extends SimpleChannelInboundHandler<M> {
  private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);
  private static final int MAX_WAITING_BYTES = 1024 * 1024;
  private static final int BYTES_PER_ENTRY = 64;
  private static final int ABANDON_INTERVAL_MILLIS = 100;

  private final Connection connection;
  private final Channel channel;
  private final Executor workers;
  private final ToIntFunction<M> size;
  private final Conversation<M> conversation;

  // Guarded by this.
  private final Queue<M> waiting = new ArrayDeque<>();
  private long waitingBytes;
  private boolean working;
  private boolean ending;
  private long restingSince = System.nanoTime();

  Inbox(
      Connection connection,
      Channel channel,
      Executor workers,
      Class<M> type,
      ToIntFunction<M> size,
      Conversation<M> conversation) {
    super(type);
    this.connection = connection;
    this.channel = channel;
    this.workers = workers;
    this.size = size;
    this.conversation = conversation;
  }

  @Override
  protected synchronized void channelRead0(ChannelHandlerContext context, M message) {
    connection.backlog().arrived(size.applyAsInt(message));
    if (!ending) {
      waiting.add(message);
      notifyAll();
      waitingBytes += size.applyAsInt(message) + BYTES_PER_ENTRY;
      if (waitingBytes > MAX_WAITING_BYTES) {
        channel.config().setAutoRead(false);
      }
    }
  }

  @Override
  public synchronized void channelReadComplete(ChannelHandlerContext context) {
    if (!waiting.isEmpty()) {
      startWorker();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    end();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause.getCause() instanceof SSLException) {
      // The exception's text may quote what the client sent.
      LOG.debug("TLS failed with {}", channel.remoteAddress());
    } else if (!(cause instanceof IOException)) {
      LOG.warn("Closing the connection from {}", channel.remoteAddress(), cause);
    }
    connection.disconnect();
  }

  /** Stops the running command, then has the worker close the conversation. */
  void end() {
    synchronized (this) {
      if (ending) {
        return;
      }
      ending = true;
      notifyAll();
      if (!working) {
        startWorker();
        return;
      }
    }
    // Repeated, because a command that is just starting can miss a single request.
    Future<?> repeating =
        channel
            .eventLoop()
            .scheduleWithFixedDelay(
                conversation::abandon, 0, ABANDON_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    connection.finished().addListener(done -> repeating.cancel(false));
  }

  private synchronized void startWorker() {
    if (!working) {
      working = true;
      workers.execute(this::work);
    }
  }

  private void work() {
    try {
      while (handleWaiting()) {
        conversation.idle();
        connection.output().flush();
        if (rest()) {
          return;
        }
      }
      GatewayException reason = connection.stopReason();
      if (reason != null && channel.isActive()) {
        conversation.farewell(reason);
        connection.close();
      }
    } catch (RuntimeException | Error e) {
      LOG.error("Closing the connection from {}", channel.remoteAddress(), e);
    }
    finish();
  }

  /** False when the connection is over. */
  private boolean handleWaiting() {
    while (connection.isOpen()) {
      M message = take();
      if (message == null) {
        return true;
      }
      conversation.handle(message);
      connection.backlog().handled(size.applyAsInt(message));
      connection.output().flushIfFull();
    }
    return false;
  }

  /** Null if the connection ends, or the client has sent nothing for so long. */
  @Nullable M await(Duration patience, Cancellation cancellation) {
    M message = take();
    if (message == null) {
      Cancellation.Registration wakeUp = cancellation.onCancel(this::wake);
      try (wakeUp) {
        message = takeWithin(patience, cancellation);
      }
    }
    if (message != null) {
      connection.backlog().handled(size.applyAsInt(message));
    }
    return message;
  }

  private synchronized void wake() {
    notifyAll();
  }

  synchronized @Nullable M peek(Duration patience) {
    awaitAny(patience, new Cancellation());
    return waiting.peek();
  }

  private synchronized @Nullable M takeWithin(Duration patience, Cancellation cancellation) {
    awaitAny(patience, cancellation);
    return take();
  }

  private synchronized void awaitAny(Duration patience, Cancellation cancellation) {
    long deadline = System.nanoTime() + patience.toNanos();
    while (waiting.isEmpty() && !ending && deadline - System.nanoTime() > 0) {
      cancellation.throwIfCancelled();
      try {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        break;
      }
    }
  }

  private synchronized @Nullable M take() {
    M message = waiting.poll();
    if (message != null) {
      waitingBytes -= size.applyAsInt(message) + BYTES_PER_ENTRY;
      if (waitingBytes < MAX_WAITING_BYTES / 2) {
        channel.config().setAutoRead(true);
      }
    }
    return message;
  }

  /** Gives the thread back, unless more work has come. */
  private synchronized boolean rest() {
    working = ending || !waiting.isEmpty();
    restingSince = System.nanoTime();
    return !working;
  }

  /** How long there has been nothing to do. */
  synchronized Duration idleFor() {
    return working ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - restingSince);
  }

  /** Leaves {@code working} set, so that no worker starts again. */
  private void finish() {
    synchronized (this) {
      ending = true;
      waiting.clear();
    }
    connection.backlog().close();
    try {
      conversation.close();
    } catch (RuntimeException e) {
      LOG.warn("A session did not close cleanly", e);
    } finally {
      connection.disconnect();
      connection.finished().trySuccess(null);
    }
  }
}
