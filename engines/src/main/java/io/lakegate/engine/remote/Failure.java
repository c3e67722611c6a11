package io.lakegate.engine.remote;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an engine's error means.
 *
 * @param message for the client: it holds no generated SQL
 * @param engineDown whether other statements would fail as well
 */
public record Failure(ErrorCode code, String message, boolean engineDown) {
  private static final Pattern RAISED =
      Pattern.compile("(?s)" + EngineSql.RAISED + "(\\w{5}):(.*)");

  public static Failure of(ErrorCode code, String message) {
    return new Failure(code, message, false);
  }

  /** The message goes on from "engine x is unavailable: ". */
  public static Failure down(String message) {
    return new Failure(ErrorCode.ENGINE_UNAVAILABLE, message, true);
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
