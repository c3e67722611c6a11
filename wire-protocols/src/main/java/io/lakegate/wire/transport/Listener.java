package io.lakegate.wire.transport;

import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A listening socket, with the threads that serve its connections. */
public final class Listener implements AutoCloseable {
  /** The SQL analyzer recurses as deep as a statement nests. */
  private static final long WORKER_STACK_BYTES = 16L * 1024 * 1024;

  /** Room for logins and cancel requests while every session is taken. More are closed at once. */
  private static final int SPARE_SOCKETS = 1_000;

  private static final Duration FAREWELL_TIME = Duration.ofSeconds(2);
  private static final Duration CLEANUP_TIME = Duration.ofSeconds(10);

  private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
  private final EventLoopGroup loops;
  private final ExecutorService workers;
  private final Channel socket;
  private final int port;
  private volatile boolean closed;

  /**
   * Starts listening.
   *
   * @param name the protocol's, for threads and errors
   * @param limits its timeouts apply here; the protocol refuses a session too many, with a reason
   * @throws UncheckedIOException if the address cannot be bound
   */
  public Listener(String name, InetSocketAddress address, Limits limits, Protocol protocol) {
    long maxSockets = (long) limits.connections() + SPARE_SOCKETS;
    int loopCount = Math.max(1, Runtime.getRuntime().availableProcessors() / 4);
    loops =
        new MultiThreadIoEventLoopGroup(
            loopCount, new DefaultThreadFactory(name + "-io"), NioIoHandler.newFactory());
    AtomicInteger workerCount = new AtomicInteger();
    workers =
        Executors.newCachedThreadPool(
            task -> worker(task, name + "-worker-" + workerCount.incrementAndGet()));
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    admit(new Connection(channel, workers, limits), maxSockets, protocol);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      stopThreads();
      throw cannotListen(name, address, bound.cause());
    }
    socket = bound.channel();
    port = ((InetSocketAddress) socket.localAddress()).getPort();
  }

  private static Thread worker(Runnable task, String name) {
    Thread thread = new Thread(null, task, name, WORKER_STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  private static UncheckedIOException cannotListen(
      String name, InetSocketAddress address, Throwable cause) {
    String reason = address.isUnresolved() ? "unknown host" : cause.getMessage();
    return new UncheckedIOException(
        "cannot listen for %s clients on %s:%d: %s"
            .formatted(name, address.getHostString(), address.getPort(), reason),
        cause instanceof IOException io ? io : new IOException(reason, cause));
  }

  private synchronized void admit(Connection connection, long maxSockets, Protocol protocol) {
    if (closed || connections.size() >= maxSockets) {
      connection.disconnect();
      return;
    }
    connections.add(connection);
    connection.finished().addListener(done -> connections.remove(connection));
    protocol.accept(connection);
  }

  public int port() {
    return port;
  }

  /** Stops accepting, cancels running commands, and waits briefly for sessions to close. */
  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    socket.close().awaitUninterruptibly();
    GatewayException reason =
        new GatewayException(
            ErrorCode.SHUTTING_DOWN, "terminating connection because the server is shutting down");
    connections.forEach(connection -> connection.stop(reason));
    awaitConnections(FAREWELL_TIME);
    connections.forEach(Connection::disconnect);
    awaitConnections(CLEANUP_TIME);
    stopThreads();
  }

  private void awaitConnections(Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    for (Connection connection : connections) {
      connection
          .finished()
          .awaitUninterruptibly(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
  }

  private void stopThreads() {
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    workers.shutdownNow();
  }
}
