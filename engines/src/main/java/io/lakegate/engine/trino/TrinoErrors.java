package io.lakegate.engine.trino;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.TrinoError;
import io.lakegate.engine.remote.Failure;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives Trino's errors the codes and, where it matters, the words that PostgreSQL would. */
final class TrinoErrors {
  private static final Pattern FAILED =
      Pattern.compile("(?s)Query failed \\(#(\\w+)\\): (?:line \\d+:\\d+: )?(.*)");
  private static final Pattern REFUSED_LOGIN =
      Pattern.compile("(?s).*(Authentication failed|code=40[13]|statusCode=40[13]).*");

  /** How drivers that lack Trino's numbers, such as Athena's, give an error. */
  private static final Pattern NAMED =
      Pattern.compile("(?s)\\b([A-Z]+(?:_[A-Z]+)+): (?:line \\d+:\\d+: )?(.*)");

  private static final String CONFLICT = "could not serialize access due to concurrent update";

  private record Rule(Pattern pattern, ErrorCode code, String message) {}

  /** For errors that Trino tells apart only in words. The first to match applies. */
  private static final List<Rule> RULES =
      List.of(
          rule(
              "NULL value not allowed for NOT NULL column: (.*)",
              ErrorCode.NOT_NULL_VIOLATION,
              "null value in column \"$1\" violates not-null constraint"),
          rule(
              "Iceberg snapshot ID does not exist.*",
              ErrorCode.COMMIT_CONFLICT,
              "a table was replaced, or its snapshot expired, while the statement ran"),
          rule(
              "Failed to commit.*(?:Found (?:new )?conflicting|Cannot commit, |Missing required files).*",
              ErrorCode.COMMIT_CONFLICT,
              CONFLICT),
          rule(
              "(?:long|integer|Decimal) overflow",
              ErrorCode.NUMERIC_OUT_OF_RANGE,
              "value out of range"),
          rule(
              "Cannot cast '(\\s*[-+]?\\d+\\s*)' to (?:SMALL|BIG)?INT.*",
              ErrorCode.NUMERIC_OUT_OF_RANGE,
              "value \"$1\" is out of range for its type"),
          rule(
              "Cannot cast .* Value too large\\.?",
              ErrorCode.NUMERIC_OUT_OF_RANGE,
              "numeric field overflow"),
          rule(
              "Cannot cast (?:VARCHAR )?'(.*)' to (\\w+).*",
              ErrorCode.INVALID_TEXT_REPRESENTATION,
              "invalid input syntax for type $2: \"$1\""),
          rule(
              "(?:Cannot cast value to UUID|Invalid UUID string[^:]*): (.*)",
              ErrorCode.INVALID_TEXT_REPRESENTATION,
              "invalid input syntax for type uuid: \"$1\""),
          rule(
              "(?i)(?:Cannot cast (?:DECIMAL|DOUBLE|REAL|BIGINT|INTEGER|SMALLINT)[ (]|Unable to cast |Out of range for ).*",
              ErrorCode.NUMERIC_OUT_OF_RANGE,
              "value out of range"),
          rule(
              "Value cannot be cast to \\w+[^:]*: (\\d{4}-\\d\\d?-\\d\\d?(?:[ T][\\d:.]+)?|\\d\\d?:[\\d:.]+)",
              ErrorCode.DATETIME_OUT_OF_RANGE, "date/time field value out of range: \"$1\""),
          rule(
              "Value cannot be cast to (\\w+)[^:]*: (.*)",
              ErrorCode.INVALID_DATETIME_FORMAT,
              "invalid input syntax for type $1: \"$2\""),
          rule(
              "Invalid format: (\".*?\").*",
              ErrorCode.INVALID_DATETIME_FORMAT,
              "invalid value $1 for the date/time format"),
          rule(
              "Cannot convert (?:value |')?.*to JSON.*|Invalid JSON value.*",
              ErrorCode.INVALID_TEXT_REPRESENTATION,
              "invalid input syntax for type json"),
          rule(
              "Escape (?:character|string) must .*",
              ErrorCode.INVALID_ESCAPE_SEQUENCE,
              "invalid escape sequence in a LIKE pattern"),
          rule(
              "(?:end pattern|unmatched |premature end|target of repeat|empty (?:char-class|range)|invalid (?:backref|pattern|repeat)|undefined group|too big number for repeat).*",
              ErrorCode.INVALID_REGULAR_EXPRESSION,
              "invalid regular expression: $0"),
          rule(
              "(?:Time zone not supported: (.*)|'(.*)' is not a valid time zone)",
              ErrorCode.INVALID_PARAMETER_VALUE,
              "time zone \"$1$2\" not recognized"),
          rule(
              "(?:Millis overflow|Value cannot fit in an int|Year must be|Value -?\\d+ for \\w+ must be).*",
              ErrorCode.DATETIME_OUT_OF_RANGE,
              "date/time value out of range"));

  private TrinoErrors() {}

  private static Rule rule(String pattern, ErrorCode code, String message) {
    return new Rule(Pattern.compile(pattern, Pattern.DOTALL), code, message);
  }

  static Failure classify(SQLException error) {
    String whole = String.valueOf(error.getMessage());
    Matcher failed = FAILED.matcher(whole);
    if (failed.matches()) {
      return classify(
          TrinoCode.numbered(error.getErrorCode()),
          failed.group(2),
          " (Trino query " + failed.group(1) + ")");
    } else if (REFUSED_LOGIN.matcher(whole).matches()) {
      return Failure.down("it refused the gateway's login");
    } else if (isNetworkFault(error)) {
      return Failure.down("it cannot be reached");
    }
    Matcher named = NAMED.matcher(whole);
    return named.find()
        ? classify(TrinoCode.named(named.group(1)), named.group(2), "")
        : classify(TrinoCode.GENERIC_INTERNAL_ERROR, whole, "");
  }

  private static boolean isNetworkFault(SQLException error) {
    return String.valueOf(error.getSQLState()).startsWith("08")
        || Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
            .limit(10)
            .anyMatch(
                cause ->
                    cause instanceof IOException
                        || String.valueOf(cause.getMessage())
                            .matches("(?s)Error (fetching next|starting query).*"));
  }

  /** The reference lets an operator find the query on the cluster, with the words left out here. */
  private static Failure classify(TrinoCode code, String text, String reference) {
    return switch (code) {
      case GENERIC_USER_ERROR -> Failure.raised(text).orElseGet(() -> aboutValue(text));
      case DIVISION_BY_ZERO -> Failure.of(ErrorCode.DIVISION_BY_ZERO, "division by zero");
      case NUMERIC_VALUE_OUT_OF_RANGE -> Failure.of(ErrorCode.NUMERIC_OUT_OF_RANGE, overflow(text));
      case CONSTRAINT_VIOLATION, INVALID_WINDOW_FRAME -> aboutValue(text);
      case INVALID_CAST_ARGUMENT, INVALID_FUNCTION_ARGUMENT ->
          aboutValue(text).named(TrinoError.valueOf(code.name()));
      case SUBQUERY_MULTIPLE_ROWS ->
          Failure.of(
              ErrorCode.CARDINALITY_VIOLATION,
              "more than one row returned by a subquery used as an expression");
      case MERGE_TARGET_ROW_MULTIPLE_MATCHES ->
          Failure.of(
              ErrorCode.CARDINALITY_VIOLATION, "MERGE command cannot affect row a second time");
      case COLUMN_ALREADY_EXISTS -> Failure.of(ErrorCode.DUPLICATE_COLUMN, text);
      case TABLE_ALREADY_EXISTS, ALREADY_EXISTS ->
          Failure.of(ErrorCode.DUPLICATE_TABLE, "a relation of that name already exists");
      case TRANSACTION_CONFLICT -> Failure.of(ErrorCode.COMMIT_CONFLICT, CONFLICT);
      case PERMISSION_DENIED ->
          Failure.of(
              ErrorCode.INSUFFICIENT_PRIVILEGE,
              "the engine denies the gateway's user this statement" + reference);
      case NOT_SUPPORTED ->
          Failure.of(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "the engine does not support this: " + withoutSql(text));
      case QUERY_TEXT_TOO_LARGE, QUERY_HAS_TOO_MANY_STAGES ->
          Failure.of(
              ErrorCode.STATEMENT_TOO_COMPLEX,
              "the statement is too complex for the engine" + reference);
      case USER_CANCELED, ADMINISTRATIVELY_KILLED, ABANDONED_QUERY, EXCEEDED_TIME_LIMIT ->
          Failure.of(ErrorCode.QUERY_CANCELED, "the engine canceled the statement" + reference);
      case CATALOG_NOT_FOUND, SCHEMA_NOT_FOUND, TABLE_NOT_FOUND ->
          Failure.of(
              ErrorCode.ENGINE_UNAVAILABLE,
              "the engine cannot find a table; check its \"catalogs\" setting" + reference);
      case QUERY_REJECTED, QUERY_QUEUE_FULL ->
          Failure.of(
              ErrorCode.TOO_MANY_CONNECTIONS,
              "the engine's queue did not take the statement" + reference);
      case NO_NODES_AVAILABLE, SERVER_SHUTTING_DOWN, SERVER_STARTING_UP ->
          Failure.down("it is starting, stopping or without workers");
      case SYNTAX_ERROR ->
          byText(text)
              .orElse(
                  Failure.of(
                      ErrorCode.FEATURE_NOT_SUPPORTED,
                      "the engine cannot run this statement" + reference));
      case GENERIC_INSUFFICIENT_RESOURCES ->
          Failure.of(
              ErrorCode.OUT_OF_MEMORY,
              "the statement exceeds the engine's memory or another of its limits" + reference);
      case GENERIC_INTERNAL_ERROR ->
          byText(text)
              .orElse(
                  Failure.of(
                      ErrorCode.ENGINE_UNAVAILABLE,
                      "the statement failed inside the engine" + reference));
    };
  }

  private static Failure aboutValue(String text) {
    return byText(text).orElse(Failure.of(ErrorCode.INVALID_PARAMETER_VALUE, text));
  }

  private static Optional<Failure> byText(String text) {
    for (Rule rule : RULES) {
      Matcher matcher = rule.pattern().matcher(text);
      if (matcher.matches()) {
        StringBuilder message = new StringBuilder();
        matcher.appendReplacement(message, rule.message());
        return Optional.of(Failure.of(rule.code(), withTypeName(message.toString())));
      }
    }
    return Optional.empty();
  }

  private static String withTypeName(String message) {
    return Pattern.compile("^(invalid input syntax for type )([A-Z]+)")
        .matcher(message)
        .replaceFirst(
            type ->
                "$1"
                    + switch (type.group(2)) {
                      case "INT" -> "integer";
                      case "DECIMAL" -> "numeric";
                      case "DOUBLE" -> "double precision";
                      default -> type.group(2).toLowerCase(Locale.ROOT);
                    });
  }

  private static String overflow(String text) {
    Matcher type = Pattern.compile("smallint|integer|bigint").matcher(text);
    return type.find() ? type.group() + " out of range" : "numeric field overflow";
  }

  /** Where Trino quotes a part of the statement, that follows a colon, a quote or a bracket. */
  private static String withoutSql(String text) {
    return text.split("[:'\"(\\[\\n]", 2)[0].strip();
  }
}
