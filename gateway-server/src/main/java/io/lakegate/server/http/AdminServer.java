package io.lakegate.server.http;

import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.lakegate.api.access.Access;
import io.lakegate.api.access.Tls;
import io.lakegate.server.Release;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http.UriCompliance.Violation;
import org.eclipse.jetty.server.DetectorConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.server.handler.SizeLimitHandler;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The admin port. Every route passes the {@link HttpAuthenticator} and is in the OpenAPI document.
 */
public final class AdminServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AdminServer.class);
  private static final String TEXT = "text/plain";

  /** Leaves room for a JWT with many groups. */
  private static final int HEADER_BYTES = 48 << 10;

  private final HttpAuthenticator gatekeeper;
  private final HttpLimits limits;
  private final List<ApiRoute> routes = new ArrayList<>();
  private final Javalin app;

  private AdminServer(
      InetSocketAddress address,
      Access access,
      HttpAuthenticator gatekeeper,
      List<ApiRoute> served,
      BooleanSupplier ready) {
    this.gatekeeper = gatekeeper;
    this.limits = new HttpLimits(access.limits());
    routes.add(
        ApiRoute.get("/healthz", AccessLevel.OPEN, "Whether the process is alive")
            .writes(TEXT, call -> call.context().result("ok\n")));
    routes.add(
        ApiRoute.get("/readyz", AccessLevel.OPEN, "Whether the gateway takes queries")
            .writes(TEXT, call -> readiness(call.context(), ready)));
    routes.add(
        ApiRoute.get("/openapi.json", AccessLevel.VIEWER, "This document")
            .writes(
                "application/json",
                call ->
                    call.context().result(Json.bytes(OpenApi.describe(routes, Release.VERSION)))));
    routes.addAll(gatekeeper.routes());
    routes.addAll(served);
    app =
        Javalin.create(
            config -> {
              configure(config);
              config.jetty.addConnector(
                  (server, http) -> limits.applyTo(connector(server, http, address, access.tls())));
            });
  }

  /**
   * Starts listening.
   *
   * @param ready whether the gateway takes queries: not while it starts or stops, or has no DuckDB
   */
  public static AdminServer start(
      InetSocketAddress address,
      Access access,
      CookieStore cookies,
      List<ApiRoute> routes,
      BooleanSupplier ready) {
    HttpAuthenticator gatekeeper = new HttpAuthenticator(access, cookies, Clock.systemUTC());
    AdminServer server = new AdminServer(address, access, gatekeeper, routes, ready);
    server.app.start();
    return server;
  }

  public int port() {
    return app.port();
  }

  @Override
  public void close() {
    app.stop();
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    config.jetty.modifyServer(
        server -> {
          server.setErrorHandler(Failures::malformed);
          server.setHandler(new SizeLimitHandler(limits.bodyBytes(), -1));
        });
    config.routes.before(
        context ->
            context
                .header("X-Content-Type-Options", "nosniff")
                .header("Cache-Control", "no-store"));
    config.routes.exception(Exception.class, AdminServer::failed);
    config.routes.exception(HttpResponseException.class, AdminServer::failed);
    routes.forEach(route -> register(config, route));
  }

  /** With a certificate the port takes both: probes need no TLS, and logins may require it. */
  private static ServerConnector connector(
      Server server, HttpConfiguration settings, InetSocketAddress address, @Nullable Tls tls) {
    settings.setRequestHeaderSize(HEADER_BYTES);
    // A table's name may hold any character, and no path leads to a file.
    settings.setUriCompliance(
        UriCompliance.LEGACY.with("names", Violation.SUSPICIOUS_PATH_CHARACTERS));
    HttpConnectionFactory http = new HttpConnectionFactory(settings);
    ServerConnector connector;
    if (tls == null) {
      connector = new ServerConnector(server, http);
    } else {
      SslContextFactory.Server context = new SslContextFactory.Server();
      context.setSslContext(tls.context());
      settings.addCustomizer(new SecureRequestCustomizer(/* sniHostCheck= */ false));
      SslConnectionFactory secure = new SslConnectionFactory(context, http.getProtocol());
      connector = new ServerConnector(server, new DetectorConnectionFactory(secure), http);
    }
    connector.setHost(address.getAddress().getHostAddress());
    connector.setPort(address.getPort());
    return connector;
  }

  private void register(JavalinConfig config, ApiRoute route) {
    if (route.target instanceof ApiRoute.Mount mount) {
      ServletHolder holder =
          new ServletHolder(new GuardedServlet(route, mount.servlet(), gatekeeper));
      holder.setAsyncSupported(true);
      String pattern = route.path.replaceFirst("/\\{.*", "") + "/*";
      config.jetty.modifyServletContextHandler(context -> context.addServlet(holder, pattern));
    } else if (route.target instanceof ApiRoute.Handler handler) {
      HandlerType method = HandlerType.findOrCreate(route.methods.get(0));
      config.routes.addHttpHandler(method, route.path, context -> handle(route, handler, context));
      if (method.equals(HandlerType.GET)) {
        // Left to itself, Javalin would answer HEAD with 200 whoever asks.
        config.routes.head(route.path, context -> handle(route, handler, context));
      }
    }
  }

  private void handle(ApiRoute route, ApiRoute.Handler handler, Context context) {
    gatekeeper.admit(context.req(), route.clearance);
    if (route.path.startsWith("/api/")) {
      refuseUnknownParameters(route, context);
    }
    if (context.req().getContentLengthLong() > route.bodyLimit) {
      throw ApiCall.tooLarge(route.bodyLimit);
    }
    context.status(route.response.status());
    String mediaType = route.response.mediaType();
    if (mediaType != null) {
      context.contentType(mediaType);
    }
    ApiCall call = new ApiCall(context, route.bodyLimit);
    handler.action().accept(call);
    if (route.clearance == AccessLevel.ADMIN && !route.methods.contains("GET")) {
      LOG.info("{}: {} {}", call.identity().user(), route.methods.get(0), context.path());
    }
  }

  /** A misspelt {@code dryRun} or filter must not pass unnoticed. */
  private static void refuseUnknownParameters(ApiRoute route, Context context) {
    List<String> known =
        route.parameters.stream()
            .filter(parameter -> parameter.place().equals("query"))
            .map(ApiRoute.Parameter::name)
            .toList();
    for (String name : context.queryParamMap().keySet()) {
      if (!name.isEmpty() && !known.contains(name)) {
        throw Problem.badRequest(
            "There is no parameter \"%s\"; this route takes %s."
                .formatted(name, known.isEmpty() ? "none" : String.join(", ", known)));
      }
    }
  }

  private static void readiness(Context context, BooleanSupplier ready) {
    if (!ready.getAsBoolean()) {
      throw new Problem(503, "The gateway is starting or stopping, or its DuckDB is down.");
    }
    context.result("ready\n");
  }

  private static void failed(Exception failure, Context context) {
    context.result(Failures.answer(failure, context.req(), context.res()));
  }
}
