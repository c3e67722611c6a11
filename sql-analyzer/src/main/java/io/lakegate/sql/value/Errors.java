package io.lakegate.sql.value;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;

/** Errors about values that arise in several places. */
public final class Errors {
  private Errors() {}

  public static GatewayException unsupported(String message) {
    return new GatewayException(ErrorCode.FEATURE_NOT_SUPPORTED, message);
  }

  public static GatewayException invalidArgument(String message) {
    return new GatewayException(ErrorCode.INVALID_PARAMETER_VALUE, message);
  }

  static GatewayException invalidText(DataType type, String text) {
    return invalidText(ErrorCode.INVALID_TEXT_REPRESENTATION, type.kind().sqlName(), text);
  }

  static GatewayException invalidText(ErrorCode code, String typeName, String text) {
    return new GatewayException(
        code, "invalid input syntax for type " + typeName + ": " + quoted(text));
  }

  static GatewayException outOfRange(DataType type) {
    String message =
        type.is(TypeKind.NUMERIC)
            ? "numeric field overflow: the value does not fit numeric("
                + type.precision()
                + ","
                + type.scale()
                + ")"
            : type + " out of range";
    return new GatewayException(ErrorCode.NUMERIC_OUT_OF_RANGE, message);
  }

  public static GatewayException fieldOutOfRange(String text) {
    return new GatewayException(
        ErrorCode.DATETIME_OUT_OF_RANGE, "date/time field value out of range: " + quoted(text));
  }

  public static String quoted(String text) {
    return "\"" + (text.length() > 200 ? text.substring(0, 200) + "..." : text) + "\"";
  }
}
