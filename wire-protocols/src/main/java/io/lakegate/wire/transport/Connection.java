package io.lakegate.wire.transport;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.Promise;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** One client's socket, as its protocol sees it. */
public final class Connection {
  private final Channel channel;
  private final Executor workers;
  private final Output output;
  private final Future<?> loginDeadline;
  private final Promise<Void> finished = ImmediateEventExecutor.INSTANCE.newPromise();
  private volatile @Nullable Inbox<?> inbox;
  private volatile boolean stopping;
  private volatile boolean loggedIn;

  Connection(Channel channel, Executor workers, Duration loginTimeout) {
    this.channel = channel;
    this.workers = workers;
    this.output = new Output(channel);
    this.loginDeadline =
        channel
            .eventLoop()
            .schedule(this::disconnect, loginTimeout.toMillis(), TimeUnit.MILLISECONDS);
  }

  /**
   * Starts handing the decoder's messages to the conversation.
   *
   * @param size the bytes that a waiting message occupies
   */
  public <M> void serve(
      ChannelHandler decoder, Class<M> type, ToIntFunction<M> size, Conversation<M> conversation) {
    inbox = new Inbox<>(this, channel, workers, type, size, conversation);
    channel.pipeline().addLast(decoder, inbox);
  }

  public Output output() {
    return output;
  }

  /** Lifts the deadline for logging in. */
  public void markLoggedIn() {
    loggedIn = true;
    loginDeadline.cancel(false);
  }

  public boolean isLoggedIn() {
    return loggedIn;
  }

  /** False once the socket has closed or the server is stopping. */
  public boolean isOpen() {
    return channel.isActive() && !isStopping();
  }

  public boolean isStopping() {
    return stopping;
  }

  /** Sends what has been written, then closes. Call from the worker. */
  public void close() {
    output.drain();
    channel.close().awaitUninterruptibly();
  }

  void disconnect() {
    channel.close().addListener(closed -> loginDeadline.cancel(false));
  }

  void stop() {
    stopping = true;
    Inbox<?> serving = inbox;
    if (serving != null) {
      serving.end();
    }
  }

  /** Completes when the conversation has released what it held. */
  Promise<Void> finished() {
    return finished;
  }
}
