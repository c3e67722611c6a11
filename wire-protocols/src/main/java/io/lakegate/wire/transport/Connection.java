package io.lakegate.wire.transport;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.access.Limits;
import io.lakegate.api.access.Peer;
import io.lakegate.api.access.Tls;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.Promise;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** One client's socket, as its protocol sees it. */
public final class Connection {
  private final Channel channel;
  private final Executor workers;
  private final Output output;
  private final Backlog backlog = new Backlog();
  private final InetAddress address;
  private final Duration idleTimeout;
  private final Future<?> loginDeadline;
  private final Promise<Void> finished = ImmediateEventExecutor.INSTANCE.newPromise();
  private volatile @Nullable Inbox<?> inbox;
  private volatile @Nullable GatewayException stopReason;
  private volatile @Nullable SSLEngine tlsEngine;
  private volatile @Nullable Future<?> idleCheck;
  private volatile boolean loggedIn;

  Connection(Channel channel, Executor workers, Limits limits) {
    this.channel = channel;
    this.workers = workers;
    this.output = new Output(channel, limits.idleTimeout());
    this.idleTimeout = limits.idleTimeout();
    this.address = ((InetSocketAddress) channel.remoteAddress()).getAddress();
    this.loginDeadline =
        channel
            .eventLoop()
            .schedule(this::disconnect, limits.loginTimeout().toMillis(), TimeUnit.MILLISECONDS);
    finished.addListener(done -> cancelIdleCheck());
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

  public Backlog backlog() {
    return backlog;
  }

  public Peer peer() {
    return new Peer(address, tlsEngine != null);
  }

  /** What was agreed with the client, once a message has arrived through TLS. */
  public Optional<SSLSession> tlsSession() {
    return Optional.ofNullable(tlsEngine).map(SSLEngine::getSession);
  }

  /**
   * Puts all that follows under TLS. The decoder calls it once, on the event loop, and hands over
   * the bytes that it has not read: they are the handshake's, and must never pass for messages.
   *
   * @param protocols the names that the client may ask for by ALPN
   */
  public void startTls(Tls tls, ByteBuf unread, String... protocols) {
    SSLEngine engine = tls.context().createSSLEngine();
    engine.setUseClientMode(false);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setApplicationProtocols(protocols);
    engine.setSSLParameters(parameters);
    tlsEngine = engine;
    // A handshake signs and reads files, so it runs on a worker. The login's deadline bounds it.
    SslHandler handler = new SslHandler(engine, workers);
    handler.setHandshakeTimeoutMillis(0);
    channel.pipeline().addFirst(handler);
    if (unread.isReadable()) {
      channel.pipeline().fireChannelRead(unread.readBytes(unread.readableBytes()));
    }
  }

  /** Lifts the deadline for logging in, and starts that for being idle. */
  public void markLoggedIn() {
    loggedIn = true;
    loginDeadline.cancel(false);
    watchIdleness(idleTimeout);
  }

  private void watchIdleness(Duration delay) {
    idleCheck =
        channel.eventLoop().schedule(this::checkIdleness, delay.toNanos(), TimeUnit.NANOSECONDS);
    if (finished.isDone()) {
      cancelIdleCheck();
    }
  }

  private void checkIdleness() {
    Duration left = idleTimeout.minus(requireNonNull(inbox).idleFor());
    if (left.compareTo(Duration.ZERO) > 0) {
      watchIdleness(left);
    } else {
      stop(idleTooLong());
    }
  }

  private static GatewayException idleTooLong() {
    return new GatewayException(
            ErrorCode.IDLE_TIMEOUT, "terminating connection due to idle-session timeout")
        .withHint("Connect again. The server's limits.idle-timeout sets the time.");
  }

  /** The message that will be handled next, if it comes in time. For the worker. */
  public <M> Optional<M> peek(Class<M> type, Duration patience) {
    return Optional.ofNullable(requireNonNull(inbox).peek(patience)).map(type::cast);
  }

  /** Waits for the next message in the middle of a command, as an upload does. For the worker. */
  public <M> M awaitMessage(Class<M> type, Cancellation cancellation) {
    cancellation.throwIfCancelled();
    Object message = requireNonNull(inbox).await(idleTimeout, cancellation);
    if (message != null) {
      return type.cast(message);
    } else if (isOpen()) {
      stop(idleTooLong());
    }
    throw new GatewayException(ErrorCode.QUERY_CANCELED, "the connection ended during the upload");
  }

  private void cancelIdleCheck() {
    Future<?> check = idleCheck;
    if (check != null) {
      check.cancel(false);
    }
  }

  public boolean isLoggedIn() {
    return loggedIn;
  }

  /** False once the socket has closed or the server is ending the connection. */
  public boolean isOpen() {
    return channel.isActive() && !isStopping();
  }

  public boolean isStopping() {
    return stopReason != null;
  }

  @Nullable GatewayException stopReason() {
    return stopReason;
  }

  /** Sends what has been written, then closes. Call from the worker. */
  public void close() {
    output.drain();
    channel.close().awaitUninterruptibly();
  }

  /** Closes at once, which stops the running command. Does not block. */
  public void disconnect() {
    channel.close().addListener(closed -> loginDeadline.cancel(false));
  }

  /** Cancels the running command, tells the client the reason, and closes. Does not block. */
  public void stop(GatewayException reason) {
    stopReason = reason;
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
