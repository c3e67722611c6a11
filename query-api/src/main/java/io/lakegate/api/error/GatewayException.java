package io.lakegate.api.error;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit to show to the client. */
public final class GatewayException extends RuntimeException {
  private final ErrorCode code;
  private final @Nullable String hint;
  private final int position;
  private final @Nullable String context;

  public GatewayException(ErrorCode code, String message) {
    this(code, message, null, 0, null, null);
  }

  public GatewayException(ErrorCode code, String message, @Nullable Throwable cause) {
    this(code, message, null, 0, null, cause);
  }

  private GatewayException(
      ErrorCode code,
      String message,
      @Nullable String hint,
      int position,
      @Nullable String context,
      @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
    this.hint = hint;
    this.position = position;
    this.context = context;
  }

  /** A copy that also says how to mend the fault. */
  public GatewayException withHint(String newHint) {
    return new GatewayException(code, getMessage(), newHint, position, context, getCause());
  }

  /** A copy that points into the SQL text, unless this one already does. */
  public GatewayException at(int newPosition) {
    return position > 0
        ? this
        : new GatewayException(code, getMessage(), hint, newPosition, context, getCause());
  }

  /** A copy that says at which of the client's rows it happened, unless this one already does. */
  public GatewayException within(String newContext) {
    return context != null
        ? this
        : new GatewayException(code, getMessage(), hint, position, newContext, getCause());
  }

  public Optional<String> context() {
    return Optional.ofNullable(context);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  public ErrorCode code() {
    return code;
  }

  public Optional<String> hint() {
    return Optional.ofNullable(hint);
  }

  /** The place in the SQL text, in code points from 1; 0 when there is none. */
  public int position() {
    return position;
  }
}
