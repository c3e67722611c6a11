package io.lakegate.wire.flight;

import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.nio.charset.StandardCharsets;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.grpc.StatusUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns failures into gRPC's statuses. The SQLSTATE goes in the text and in a trailer. */
final class Statuses {
  private static final Logger LOG = LoggerFactory.getLogger(Statuses.class);
  private static final Metadata.Key<String> SQLSTATE =
      Metadata.Key.of("sqlstate", Metadata.ASCII_STRING_MARSHALLER);

  /** Clients take 8 KB of trailers, and escaping can triple a byte. */
  private static final int MAX_MESSAGE_BYTES = 1_500;

  private static final int MAX_HINT_BYTES = 700;

  private Statuses() {}

  static StatusRuntimeException of(Throwable failure) {
    if (failure instanceof StatusRuntimeException ready) {
      return ready.getStatus().asRuntimeException(new Metadata());
    }
    if (failure instanceof FlightRuntimeException flight) {
      return StatusUtils.toGrpcStatus(flight.status()).asRuntimeException(new Metadata());
    }
    if (!(failure instanceof GatewayException known)) {
      LOG.error("A Flight call failed", failure);
      return of(
          new GatewayException(ErrorCode.INTERNAL_ERROR, "internal error; see the server's log"));
    }
    Metadata trailers = new Metadata();
    trailers.put(SQLSTATE, known.code().sqlState());
    String text =
        "%s (SQLSTATE %s%s)%s"
            .formatted(
                cut(
                    known.context().map(row -> row + ": ").orElse("") + known.getMessage(),
                    MAX_MESSAGE_BYTES),
                known.code().sqlState(),
                known.position() > 0 ? ", at character " + known.position() : "",
                known.hint().map(hint -> ". " + cut(hint, MAX_HINT_BYTES)).orElse(""));
    return status(known.code()).withDescription(text).asRuntimeException(trailers);
  }

  private static String cut(String text, int limit) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return bytes.length <= limit ? text : new String(bytes, 0, limit, StandardCharsets.UTF_8) + "…";
  }

  private static Status status(ErrorCode code) {
    return switch (code) {
      case INVALID_AUTHORIZATION, INVALID_PASSWORD, SESSION_REVOKED, TLS_REQUIRED ->
          Status.UNAUTHENTICATED;
      case INSUFFICIENT_PRIVILEGE, READ_ONLY -> Status.PERMISSION_DENIED;
      case UNDEFINED_TABLE,
          UNDEFINED_SCHEMA,
          UNDEFINED_DATABASE,
          UNDEFINED_CURSOR,
          UNDEFINED_PREPARED_STATEMENT ->
          Status.NOT_FOUND;
      case DUPLICATE_TABLE, DUPLICATE_SCHEMA -> Status.ALREADY_EXISTS;
      case FEATURE_NOT_SUPPORTED -> Status.UNIMPLEMENTED;
      case QUERY_CANCELED -> Status.CANCELLED;
      case IDLE_TIMEOUT -> Status.DEADLINE_EXCEEDED;
      case TOO_MANY_LOGINS, LIMIT_EXCEEDED, COST_LIMIT_EXCEEDED -> Status.RESOURCE_EXHAUSTED;
      case SHUTTING_DOWN -> Status.UNAVAILABLE;
      case COMMIT_CONFLICT -> Status.ABORTED;
      // Never UNAVAILABLE, which invites a retry of a write that may have committed.
      case COMMIT_STATE_UNKNOWN -> Status.UNKNOWN;
      default ->
          switch (code.category()) {
            case USER -> Status.INVALID_ARGUMENT;
            case RESOURCES -> Status.RESOURCE_EXHAUSTED;
            case EXTERNAL -> Status.UNAVAILABLE;
            case INTERNAL -> Status.INTERNAL;
          };
    };
  }
}
