package io.lakegate.wire.flight;

import io.grpc.Server;
import io.grpc.netty.InternalNettyServerCredentials;
import io.grpc.netty.NettyServerBuilder;
import io.lakegate.api.Threads;
import io.lakegate.api.access.Access;
import io.lakegate.api.access.Limits;
import io.lakegate.api.session.QueryService;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** Serves a {@link QueryService} to Flight SQL clients. */
public final class FlightSqlServer implements AutoCloseable {
  /** The SQL analyzer recurses as deep as a statement nests. */
  private static final long WORKER_STACK_BYTES = 16L * 1024 * 1024;

  /** Room for cancels and other short calls while every stream is taken. */
  private static final int SPARE_CALLS = 100;

  private static final int CLEANUP_SECONDS = 10;

  private final ExecutorService workers =
      Executors.newCachedThreadPool(Threads.daemons("flight-worker", WORKER_STACK_BYTES));
  private final ScheduledExecutorService sweeper =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("flight-sweeper", true));
  private final BufferAllocator allocator = new RootAllocator();
  private final Logins logins;
  private final Server server;

  @SuppressWarnings("deprecation") // Flight still asks for a handler of its older kind of login
  private FlightSqlServer(
      InetSocketAddress address,
      QueryService service,
      Access access,
      String release,
      InstantSource clock) {
    Limits limits = access.limits();
    SocketNegotiator doorway = new SocketNegotiator(access.tls(), limits);
    logins = new Logins(service, limits, clock);
    Producer producer = new Producer(logins, workers, allocator, limits, release);
    server =
        NettyServerBuilder.forAddress(address, InternalNettyServerCredentials.create(doorway))
            .executor(workers)
            .addStreamTracerFactory(Upload.FACTORY)
            .maxInboundMessageSize(limits.messageBytes())
            .maxInboundMetadataSize(limits.loginMessageBytes())
            .maxConcurrentCallsPerConnection(
                (int) Math.min(Integer.MAX_VALUE, (long) limits.cursors() + SPARE_CALLS))
            // Pings find a client that has vanished without closing its socket.
            .keepAliveTime(5, TimeUnit.MINUTES)
            .permitKeepAliveTime(1, TimeUnit.SECONDS)
            .permitKeepAliveWithoutCalls(true)
            .addService(
                FlightGrpcUtils.createFlightService(
                    allocator,
                    producer,
                    org.apache.arrow.flight.auth.ServerAuthHandler.NO_OP,
                    workers))
            .intercept(new AuthInterceptor(doorway, access.authenticator(), logins, clock))
            .build();
  }

  /**
   * Starts listening.
   *
   * @param release Lakegate's version
   * @throws UncheckedIOException if the address cannot be bound
   */
  @SuppressWarnings("FutureReturnValueIgnored") // a sweep logs its own failures
  public static FlightSqlServer start(
      InetSocketAddress address,
      QueryService service,
      Access access,
      String release,
      InstantSource clock) {
    FlightSqlServer flight = new FlightSqlServer(address, service, access, release, clock);
    try {
      flight.server.start();
    } catch (IOException e) {
      flight.close();
      throw new UncheckedIOException(e);
    }
    flight.sweeper.scheduleWithFixedDelay(flight.logins::sweep, 250, 250, TimeUnit.MILLISECONDS);
    return flight;
  }

  /** The port in use, which is the one to ask for after starting on port 0. */
  public int port() {
    return server.getPort();
  }

  /** Cancels running statements, tells clients why, and closes their sessions. */
  @Override
  public void close() {
    server.shutdown();
    logins.close();
    sweeper.shutdownNow();
    try {
      if (!server.awaitTermination(1, TimeUnit.SECONDS)) {
        server.shutdownNow().awaitTermination(CLEANUP_SECONDS, TimeUnit.SECONDS);
      }
      workers.shutdown();
      if (workers.awaitTermination(CLEANUP_SECONDS, TimeUnit.SECONDS)) {
        allocator.close();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
