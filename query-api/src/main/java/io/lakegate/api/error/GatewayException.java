package io.lakegate.api.error;

import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit to show to the client. */
public final class GatewayException extends RuntimeException {
  private final ErrorCode code;
  private final @Nullable String hint;
  private final int position;
  private final @Nullable String context;
  private final @Nullable Violation violation;
  private final @Nullable String name;

  /** A broken constraint. Frameworks go by its name to tell which field of a form is wrong. */
  public record Violation(String schema, String table, String constraint, String detail)
      implements Serializable {}

  public GatewayException(ErrorCode code, String message) {
    this(code, message, null, 0, null, null, null, null);
  }

  public GatewayException(ErrorCode code, String message, @Nullable Throwable cause) {
    this(code, message, null, 0, null, null, null, cause);
  }

  private GatewayException(
      ErrorCode code,
      String message,
      @Nullable String hint,
      int position,
      @Nullable String context,
      @Nullable Violation violation,
      @Nullable String name,
      @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
    this.hint = hint;
    this.position = position;
    this.context = context;
    this.violation = violation;
    this.name = name;
  }

  /** A copy that also says how to mend the fault. */
  public GatewayException withHint(String newHint) {
    return new GatewayException(
        code, getMessage(), newHint, position, context, violation, name, getCause());
  }

  /** A copy that points into the SQL text, unless this one already does. */
  public GatewayException at(int newPosition) {
    return position > 0
        ? this
        : new GatewayException(
            code, getMessage(), hint, newPosition, context, violation, name, getCause());
  }

  /** A copy that points nowhere, for an error in another text than the client's. */
  public GatewayException nowhere() {
    return new GatewayException(code, getMessage(), hint, 0, context, violation, name, getCause());
  }

  /** A copy that says at which of the client's rows it happened, unless this one already does. */
  public GatewayException within(String newContext) {
    return context != null
        ? this
        : new GatewayException(
            code, getMessage(), hint, position, newContext, violation, name, getCause());
  }

  public GatewayException about(Violation broken) {
    return new GatewayException(
        code, getMessage(), hint, position, context, broken, name, getCause());
  }

  /** A copy with the name of a {@link TrinoError}, where the code would suggest another. */
  GatewayException named(String newName) {
    return new GatewayException(
        code, getMessage(), hint, position, context, violation, newName, getCause());
  }

  Optional<String> name() {
    return Optional.ofNullable(name);
  }

  public Optional<Violation> violation() {
    return Optional.ofNullable(violation);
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
