package io.lakegate.engine.remote;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an engine's error means.
 *
 * @param message for the client: it holds no generated SQL
 * @param engineDown whether other statements would fail as well
 * @param name what Trino's clients are told, where the code would suggest another name
 */
public record Failure(
    ErrorCode code, String message, boolean engineDown, @Nullable TrinoError name) {
  private static final Pattern RAISED =
      Pattern.compile("(?s)" + EngineSql.RAISED + "(\\w{5}):(.*)");

  public static Failure of(ErrorCode code, String message) {
    return new Failure(code, message, false, null);
  }

  /** The message goes on from "engine x is unavailable: ". */
  public static Failure down(String message) {
    return new Failure(ErrorCode.ENGINE_UNAVAILABLE, message, true, null);
  }

  public Failure named(TrinoError newName) {
    return new Failure(code, message, engineDown, newName);
  }

  GatewayException error() {
    GatewayException error = new GatewayException(code, message);
    return name == null ? error : name.on(error);
  }

  /** The error that generated SQL raised on purpose, if that is what this text is. */
  public static Optional<Failure> raised(String text) {
    Matcher raised = RAISED.matcher(text);
    return raised.matches()
        ? Optional.of(
            of(
                ErrorCode.ofSqlState(raised.group(1)).orElse(ErrorCode.DATA_EXCEPTION),
                raised.group(2)))
        : Optional.empty();
  }
}
