package io.lakegate.server.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.javalin.http.HttpStatus;
import io.lakegate.api.error.GatewayException;
import org.jspecify.annotations.Nullable;

/** Ends a request with an RFC 9457 problem document. The detail names the cause and the fix. */
public final class Problem extends RuntimeException {
  static final String MEDIA_TYPE = "application/problem+json";

  private final int status;
  private final @Nullable String sqlState;

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record ProblemDocument(
      String type, String title, int status, String detail, @Nullable String sqlState) {}

  public Problem(int status, String detail) {
    this(status, detail, null);
  }

  private Problem(int status, String detail, @Nullable String sqlState) {
    super(detail, null, false, false);
    this.status = status;
    this.sqlState = sqlState;
  }

  public static Problem badRequest(String detail) {
    return new Problem(400, detail);
  }

  public static Problem forbidden(String detail) {
    return new Problem(403, detail);
  }

  public static Problem notFound(String detail) {
    return new Problem(404, detail);
  }

  public static Problem conflict(String detail) {
    return new Problem(409, detail);
  }

  static Problem of(GatewayException failure) {
    return new Problem(
        statusOf(failure),
        failure.getMessage() + failure.hint().map(hint -> ". " + hint).orElse(""),
        failure.code().sqlState());
  }

  private static int statusOf(GatewayException failure) {
    return switch (failure.code()) {
      case INVALID_PASSWORD, SESSION_REVOKED -> 401;
      case INSUFFICIENT_PRIVILEGE, READ_ONLY, INVALID_AUTHORIZATION, TLS_REQUIRED -> 403;
      case UNDEFINED_TABLE, UNDEFINED_SCHEMA, UNDEFINED_DATABASE -> 404;
      case COMMIT_CONFLICT, NOT_IN_PREREQUISITE_STATE -> 409;
      case TOO_MANY_CONNECTIONS, TOO_MANY_LOGINS -> 429;
      default ->
          switch (failure.code().category()) {
            case USER -> 400;
            case RESOURCES, EXTERNAL -> 503;
            case INTERNAL -> 500;
          };
    };
  }

  int status() {
    return status;
  }

  byte[] document() {
    return Json.bytes(
        new ProblemDocument(
            "about:blank",
            HttpStatus.forStatus(status).getMessage(),
            status,
            String.valueOf(getMessage()),
            sqlState));
  }
}
