package io.lakegate.server.http;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers health probes. Every error is an RFC 9457 problem document. */
public final class AdminServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AdminServer.class);

  private static final String PROBLEM_TYPE = "application/problem+json";

  private final Javalin app;

  private AdminServer(Javalin app) {
    this.app = app;
  }

  /**
   * Starts listening.
   *
   * @param ready whether the gateway takes queries: not while it starts or stops
   */
  public static AdminServer start(InetSocketAddress address, BooleanSupplier ready) {
    Javalin app =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              config.http.prefer405over404 = true;
              config.jetty.modifyServer(server -> server.setErrorHandler(AdminServer::malformed));
              config.routes.get("/healthz", context -> context.result("ok\n"));
              config.routes.get("/readyz", context -> readiness(context, ready));
              config.routes.head("/readyz", context -> readiness(context, ready));
              config.routes.exception(HttpResponseException.class, AdminServer::refused);
              config.routes.exception(Exception.class, AdminServer::failed);
            });
    return new AdminServer(app.start(address.getAddress().getHostAddress(), address.getPort()));
  }

  public int port() {
    return app.port();
  }

  @Override
  public void close() {
    app.stop();
  }

  private static void readiness(Context context, BooleanSupplier ready) {
    if (ready.getAsBoolean()) {
      context.result("ready\n");
    } else {
      problem(context, HttpStatus.SERVICE_UNAVAILABLE, "The gateway is starting or stopping.");
    }
  }

  private static void refused(HttpResponseException refusal, Context context) {
    HttpStatus status = HttpStatus.forStatus(refusal.getStatus());
    if (status == HttpStatus.METHOD_NOT_ALLOWED) {
      context.header("Allow", "GET, HEAD");
    }
    problem(context, status, "This port answers GET /healthz and GET /readyz.");
  }

  private static void failed(Exception failure, Context context) {
    LOG.error("An admin request failed", failure);
    problem(context, HttpStatus.INTERNAL_SERVER_ERROR, "The server's log has the cause.");
  }

  private static void problem(Context context, HttpStatus status, String detail) {
    context.status(status).contentType(PROBLEM_TYPE).result(problem(status, detail));
  }

  /** Answers what Jetty refuses before any route sees it. */
  private static boolean malformed(Request unused, Response response, Callback callback) {
    String body =
        problem(HttpStatus.forStatus(response.getStatus()), "The request cannot be read.");
    response.getHeaders().put("Content-Type", PROBLEM_TYPE);
    response.write(true, StandardCharsets.UTF_8.encode(body), callback);
    return true;
  }

  private static String problem(HttpStatus status, String detail) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("type", "about:blank")
        .put("title", status.getMessage())
        .put("status", status.getCode())
        .put("detail", detail)
        .toString();
  }
}
