package io.lakegate.engine.snowflake;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.engine.remote.Failure;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives Snowflake's errors PostgreSQL's codes. Its messages may quote SQL, so few are passed on.
 */
final class SnowflakeErrors {
  /** Snowflake has no function to raise an error, so generated SQL fails a cast of the message. */
  private static final Pattern RAISED =
      Pattern.compile("(?s)[^']*'(" + EngineSql.RAISED + ".*)'[^']*");

  private static final Pattern VALUE = Pattern.compile("(?s)[^']*'(.*)' is not recognized.*");

  private static final int CANCELED = 604;
  private static final int NO_WAREHOUSE = 606;
  private static final int TIMED_OUT = 630;
  private static final int NOT_FOUND = 2003;
  private static final int NO_OBJECT = 2043;
  private static final int MULTIPLE_ROWS = 90150;
  private static final int BAD_TIMESTAMP = 100035;
  private static final int BAD_BOOLEAN = 100037;
  private static final int BAD_NUMBER = 100038;
  private static final int BAD_DATE = 100040;
  private static final int BAD_REGEX = 100048;
  private static final int DIVISION_BY_ZERO = 100051;
  private static final int BAD_TIME = 100108;
  private static final int NETWORK_ERROR = 200015;
  private static final int FIRST_LOGIN_ERROR = 390000;

  private SnowflakeErrors() {}

  static Failure classify(SQLException error) {
    String text = String.valueOf(error.getMessage());
    Matcher raised = RAISED.matcher(text);
    Optional<Failure> onPurpose =
        raised.matches() ? Failure.raised(raised.group(1)) : Optional.empty();
    return onPurpose.orElseGet(() -> byNumber(error, text));
  }

  private static Failure byNumber(SQLException error, String text) {
    Matcher value = VALUE.matcher(text);
    String quoted = value.matches() ? ": \"" + value.group(1) + "\"" : "";
    return switch (error.getErrorCode()) {
      case DIVISION_BY_ZERO -> Failure.of(ErrorCode.DIVISION_BY_ZERO, "division by zero");
      case BAD_NUMBER ->
          Failure.of(
              ErrorCode.INVALID_TEXT_REPRESENTATION, "invalid input syntax for a number" + quoted);
      case BAD_BOOLEAN ->
          Failure.of(
              ErrorCode.INVALID_TEXT_REPRESENTATION,
              "invalid input syntax for type boolean" + quoted);
      case BAD_DATE, BAD_TIME, BAD_TIMESTAMP ->
          Failure.of(
              ErrorCode.INVALID_DATETIME_FORMAT,
              "invalid input syntax for a date or time" + quoted);
      case BAD_REGEX ->
          Failure.of(ErrorCode.INVALID_REGULAR_EXPRESSION, "invalid regular expression");
      case MULTIPLE_ROWS ->
          Failure.of(
              ErrorCode.CARDINALITY_VIOLATION,
              "more than one row returned by a subquery used as an expression");
      case CANCELED, TIMED_OUT ->
          Failure.of(ErrorCode.QUERY_CANCELED, "Snowflake canceled the statement");
      case NOT_FOUND, NO_OBJECT ->
          Failure.of(
              ErrorCode.ENGINE_UNAVAILABLE,
              "Snowflake cannot find a table or its database; check the role and the \"catalogs\" setting");
      case NO_WAREHOUSE -> Failure.down("its warehouse cannot be used");
      case NETWORK_ERROR -> Failure.down("it cannot be reached");
      default -> byState(String.valueOf(error.getSQLState()), error.getErrorCode());
    };
  }

  private static Failure byState(String state, int number) {
    String reference = " (Snowflake error " + number + ")";
    if (number >= FIRST_LOGIN_ERROR || state.startsWith("28")) {
      return Failure.down("it refused the gateway's login" + reference);
    } else if (state.startsWith("08") || state.equals("58030") || state.equals("57P03")) {
      return Failure.down("it cannot be reached" + reference);
    } else if (state.equals("22003")) {
      return Failure.of(ErrorCode.NUMERIC_OUT_OF_RANGE, "value out of range");
    } else if (state.startsWith("22")) {
      return Failure.of(
          ErrorCode.ofSqlState(state).orElse(ErrorCode.DATA_EXCEPTION),
          "invalid value" + reference);
    } else if (state.equals("42501")) {
      return Failure.of(
          ErrorCode.INSUFFICIENT_PRIVILEGE,
          "Snowflake denies the gateway's role this statement" + reference);
    } else if (state.startsWith("42") || state.startsWith("0A")) {
      return Failure.of(
          ErrorCode.FEATURE_NOT_SUPPORTED, "Snowflake cannot run this statement" + reference);
    }
    return Failure.of(
        ErrorCode.ENGINE_UNAVAILABLE, "the statement failed inside Snowflake" + reference);
  }
}
