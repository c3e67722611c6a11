package io.lakegate.server.http;

import io.javalin.http.HttpResponseException;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns whatever went wrong with a request into a problem document. */
final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  /** Sets the status and headers, and returns the body. */
  static byte[] answer(
      Exception failure, HttpServletRequest request, HttpServletResponse response) {
    Problem problem = problemOf(failure);
    response.setStatus(problem.status());
    response.setContentType(Problem.MEDIA_TYPE);
    if (problem.status() == 401) {
      // A Basic challenge would make a browser put its own dialog over the console's login page.
      // Sec-Fetch-Dest comes only over TLS or loopback, so the console always sends a CSRF header.
      if (!"empty".equals(request.getHeader("Sec-Fetch-Dest"))
          && request.getHeader(HttpAuthenticator.CSRF_HEADER) == null) {
        response.addHeader("WWW-Authenticate", "Basic realm=\"Lakegate\", charset=\"UTF-8\"");
      }
      response.addHeader("WWW-Authenticate", "Bearer realm=\"Lakegate\"");
    } else if (failure instanceof HttpResponseException refusal && problem.status() == 405) {
      response.setHeader("Allow", String.join(", ", refusal.getDetails().values()));
    }
    return problem.document();
  }

  /** Answers what Jetty refuses before any route sees it. */
  static boolean malformed(Request unused, Response response, Callback callback) {
    byte[] body = new Problem(response.getStatus(), "The request cannot be read.").document();
    response.getHeaders().put("Content-Type", Problem.MEDIA_TYPE);
    response.write(true, ByteBuffer.wrap(body), callback);
    return true;
  }

  private static Problem problemOf(Exception failure) {
    if (failure instanceof Problem problem) {
      return problem;
    } else if (failure instanceof HttpResponseException refusal) {
      return new Problem(refusal.getStatus(), "GET /openapi.json lists what this port answers.");
    } else if (failure instanceof GatewayException coded
        && coded.code() != ErrorCode.INTERNAL_ERROR) {
      return Problem.of(coded);
    } else if (failure instanceof JdbiException) {
      // The outer exception lists the statement's arguments.
      Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
      LOG.warn("An admin request could not use the state database: {}", cause.toString());
      return new Problem(503, "The state database cannot be used; the server's log has the cause.");
    }
    LOG.error("An admin request failed", failure);
    return new Problem(500, "The server's log has the cause.");
  }
}
