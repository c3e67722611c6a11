package io.lakegate.wire.trino;

import io.lakegate.api.Threads;
import io.lakegate.api.access.Access;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Lease;
import io.lakegate.api.access.Tls;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.DetectorConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves {@link Statements} to Trino's clients. */
public final class TrinoServer implements AutoCloseable {
  /** Clients send all their prepared statements in the headers of each statement. */
  static final int HEADER_BYTES = 1 << 20;

  /** The SQL analyzer recurses as deep as a statement nests. */
  static final long STACK_BYTES = 16L << 20;

  /** Room for cancels, and for saying no, while every seat is taken. */
  private static final int SPARE_SOCKETS = 1_000;

  private static final Logger LOG = LoggerFactory.getLogger(TrinoServer.class);

  private final ScheduledExecutorService sweeper =
      Executors.newSingleThreadScheduledExecutor(Threads.daemons("trino-sweeper"));
  private final Exchanges exchanges;
  private final Server jetty;
  private final ServerConnector connector;

  private TrinoServer(
      InetSocketAddress address, Routes routes, Exchanges exchanges, Access access) {
    this.exchanges = exchanges;
    int sockets =
        (int) Math.min(Integer.MAX_VALUE, (long) access.limits().connections() + SPARE_SOCKETS);
    // A request waits for its page on a thread of its own.
    jetty =
        new Server(
            new QueuedThreadPool(
                sockets, 2, 60_000, -1, null, null, Threads.daemons("trino-http", STACK_BYTES)));
    connector = connector(jetty, access.tls());
    connector.setHost(address.getAddress().getHostAddress());
    connector.setPort(address.getPort());
    connector.setIdleTimeout(access.limits().loginTimeout().toMillis());
    connector.addBean(new NetworkConnectionLimit(sockets, connector));
    jetty.addConnector(connector);
    jetty.setHandler(routes);
    jetty.setErrorHandler(TrinoServer::malformed);
  }

  /**
   * Starts listening.
   *
   * @param room counts so many bytes of a large statement against its user's share of the heap
   */
  @SuppressWarnings("FutureReturnValueIgnored") // a sweep logs its own failures
  public static TrinoServer start(
      InetSocketAddress address,
      Statements statements,
      BiFunction<Identity, Long, Lease> room,
      Access access,
      InstantSource clock) {
    Exchanges exchanges = new Exchanges(access.limits(), clock);
    TrinoServer server =
        new TrinoServer(
            address, new Routes(statements, room, exchanges, access, clock), exchanges, access);
    try {
      LifeCycle.start(server.jetty);
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
    server.sweeper.scheduleWithFixedDelay(server::sweep, 250, 250, TimeUnit.MILLISECONDS);
    return server;
  }

  /** With a certificate the port takes both, and the login decides whether TLS is needed. */
  private static ServerConnector connector(Server jetty, @Nullable Tls tls) {
    HttpConfiguration settings = new HttpConfiguration();
    settings.setSendServerVersion(false);
    settings.setRequestHeaderSize(HEADER_BYTES);
    settings.setMaxResponseHeaderSize(HEADER_BYTES);
    // Without this, a cached header would stand for one that differs from it only in case.
    settings.setHeaderCacheCaseSensitive(true);
    HttpConnectionFactory http = new HttpConnectionFactory(settings);
    if (tls == null) {
      return new ServerConnector(jetty, http);
    }
    SslContextFactory.Server context = new SslContextFactory.Server();
    context.setSslContext(tls.context());
    settings.addCustomizer(new SecureRequestCustomizer(/* sniHostCheck= */ false));
    SslConnectionFactory secure = new SslConnectionFactory(context, http.getProtocol());
    return new ServerConnector(jetty, new DetectorConnectionFactory(secure), http);
  }

  private static boolean malformed(Request request, Response response, Callback done) {
    int status = response.getStatus();
    String message =
        status == HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431
            ? "The headers may have %d bytes. Deallocate prepared statements, or use EXECUTE IMMEDIATE."
                .formatted(HEADER_BYTES)
            : HttpStatus.getMessage(status);
    response.write(
        true, ByteBuffer.wrap(Routes.refuse(response, new Refusal(status, message))), done);
    return true;
  }

  private void sweep() {
    try {
      exchanges.sweep();
    } catch (RuntimeException e) {
      LOG.warn("An abandoned query did not end cleanly", e);
    }
  }

  /** The port in use, which is the one to ask for after starting on port 0. */
  public int port() {
    return connector.getLocalPort();
  }

  /** Cancels the statements that are open. */
  @Override
  public void close() {
    sweeper.shutdownNow();
    exchanges.stopAll();
    LifeCycle.stop(jetty);
  }
}
