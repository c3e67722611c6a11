package io.lakegate.lake.duckdb;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.StorageErrors;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Words DuckDB's errors as PostgreSQL does. DuckDB's own text can quote the generated SQL and name
 * files, so it only passes where it is known to do neither; the rest stays in the cause.
 */
final class DuckDbErrors {
  private static final Pattern ARROW_WRAPPER =
      Pattern.compile("(?s)\\[errno -?\\d+] CDataJniException\\{errno=-?\\d+, message=(.*)}");
  private static final Pattern KIND =
      Pattern.compile(
          "(?s)(?:.*?pending query result\\s+Error: )?([A-Za-z ]+) Error: (.*?)(?:\\n\\nLINE \\d+:.*)?");

  /**
   * Raised by {@code error()}, by a call back into Java, or by reading the text as an integer or a
   * zone.
   */
  private static final Pattern RAISED =
      Pattern.compile(
          "(?s)(?:[^'\"]*Exception: |Unknown TimeZone '|Could not convert string '(?=.*"
              + EngineSql.RAISED
              + "' to INT32))?"
              + EngineSql.RAISED
              + "(\\w{5}):(.*?)(?:"
              + EngineSql.RAISED
              + ".*)?");

  private static final Pattern BAD_TEXT =
      Pattern.compile("(?s)Could not convert string ['\"](.*)['\"] to (\\w+).*");
  private static final Pattern NUMBER =
      Pattern.compile("\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?\\s*");
  private static final Pattern TYPE_NAME =
      Pattern.compile("\\b(U?INT\\d+|HUGEINT|DECIMAL|FLOAT|DOUBLE)\\b");

  private record Rule(Pattern pattern, ErrorCode code, String message) {}

  /** For errors about values. The first whose pattern starts the text applies. */
  private static final List<Rule> RULES =
      List.of(
          rule(
              "(?:Division|Modulo|decimal_division: division) by zero",
              ErrorCode.DIVISION_BY_ZERO,
              "division by zero"),
          rule(
              "More than one row returned by a subquery",
              ErrorCode.CARDINALITY_VIOLATION,
              "more than one row returned by a subquery used as an expression"),
          rule(
              "invalid (\\w+) field format: (\".*\"), expected",
              ErrorCode.INVALID_DATETIME_FORMAT,
              "invalid input syntax for type $1: $2"),
          rule(
              "\\w+ field value out of range: (\".*\")",
              ErrorCode.DATETIME_OUT_OF_RANGE,
              "date/time field value out of range: $1"),
          rule(
              "(?:Date|Time) out of range: ([-\\d:.]+)",
              ErrorCode.DATETIME_OUT_OF_RANGE,
              "date/time field value out of range: $1"),
          rule(
              "Could not parse string (\".*?\") according to format",
              ErrorCode.INVALID_DATETIME_FORMAT,
              "invalid value $1 for the date/time format"),
          rule(
              "Malformed JSON",
              ErrorCode.INVALID_TEXT_REPRESENTATION,
              "invalid input syntax for type json"),
          rule(
              "Unknown TimeZone '(.*?)'",
              ErrorCode.INVALID_PARAMETER_VALUE,
              "time zone \"$1\" not recognized"),
          rule(
              "LIMIT/OFFSET cannot be negative",
              ErrorCode.INVALID_LIMIT,
              "LIMIT and OFFSET must not be negative"),
          rule(
              "Like pattern must not end with escape",
              ErrorCode.INVALID_ESCAPE_SEQUENCE,
              "LIKE pattern must not end with escape character"),
          rule("Invalid escape string", ErrorCode.INVALID_ESCAPE_SEQUENCE, "invalid escape string"),
          rule("cannot take logarithm of [a-z ]+", ErrorCode.INVALID_LOGARITHM_ARGUMENT, "$0"),
          rule("cannot take square root of [a-z ]+", ErrorCode.INVALID_POWER_ARGUMENT, "$0"),
          rule(
              "(?:missing [)\\]]|unexpected \\)|invalid (?:escape sequence|character class|repetition|perl operator|named capture)|no argument for repetition|bad repetition|trailing \\\\|pattern too large).*",
              ErrorCode.INVALID_REGULAR_EXPRESSION,
              "invalid regular expression: $0"),
          rule(
              "(?i)[^'\"]*\\b(date|timestamp|interval)\\b[^'\"]*(?:range|overflow)",
              ErrorCode.DATETIME_OUT_OF_RANGE,
              "date/time value out of range"),
          rule(
              "(?i)Overflow [^'\"]*\\b(date|timestamp|interval)",
              ErrorCode.DATETIME_OUT_OF_RANGE,
              "date/time value out of range"),
          rule(
              "BYTE_STREAM_SPLIT encoding is only supported",
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "one of the table's files has bytes or decimals in Parquet's encoding BYTE_STREAM_SPLIT, which is read only for other numbers"),
          rule(
              "(?:Failed to read file \".*\": )?Unsupported compression codec \"(\\w+)\"",
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "one of the table's files is compressed with $1, which is not supported"),
          rule(
              "Invalid string encoding found in Parquet|Failure in decode",
              ErrorCode.CHARACTER_NOT_IN_REPERTOIRE,
              "one of the table's files has text that is not valid UTF-8"),
          rule(
              "Max expression depth",
              ErrorCode.STATEMENT_TOO_COMPLEX,
              "the statement is nested too deeply"));

  private DuckDbErrors() {}

  private static Rule rule(String pattern, ErrorCode code, String message) {
    return new Rule(Pattern.compile(pattern, Pattern.DOTALL), code, message);
  }

  static GatewayException translate(Exception cause) {
    if (cause instanceof GatewayException known) {
      return known;
    }
    String whole = String.valueOf(cause.getMessage());
    Matcher wrapper = ARROW_WRAPPER.matcher(whole);
    Matcher parts = KIND.matcher(wrapper.matches() ? wrapper.group(1) : whole);
    if (!parts.matches()) {
      return internal(cause);
    }
    String text = parts.group(2);
    return switch (parts.group(1)) {
      case "Out of Memory" -> outOfMemory(text, cause);
      case "IO" -> io(text, cause);
      case "Permission" ->
          new GatewayException(
              ErrorCode.INSUFFICIENT_PRIVILEGE,
              "the table has files outside the folders that the engine may use",
              cause);
      case "Conversion", "Out of Range", "Invalid Input" ->
          known(text, cause).orElseGet(() -> badValue(parts.group(1), text, cause));
      default -> known(text, cause).orElseGet(() -> internal(cause));
    };
  }

  private static Optional<GatewayException> known(String text, Exception cause) {
    Matcher raised = RAISED.matcher(text);
    if (raised.matches()) {
      return Optional.of(
          new GatewayException(
              ErrorCode.ofSqlState(raised.group(1)).orElse(ErrorCode.DATA_EXCEPTION),
              raised.group(2),
              cause));
    }
    Matcher badText = BAD_TEXT.matcher(text);
    if (badText.matches()) {
      return Optional.of(badText(badText.group(1), sqlName(badText.group(2)), cause));
    }
    for (Rule rule : RULES) {
      Matcher match = rule.pattern().matcher(text);
      if (match.lookingAt()) {
        StringBuilder message = new StringBuilder();
        match.appendReplacement(message, rule.message());
        return Optional.of(new GatewayException(rule.code(), message.toString(), cause));
      }
    }
    return Optional.empty();
  }

  private static GatewayException badText(String value, String type, Exception cause) {
    boolean tooBig =
        switch (type) {
          case "smallint", "integer", "bigint" -> value.strip().matches("[+-]?\\d+");
          case "numeric", "real", "double precision" -> NUMBER.matcher(value).matches();
          default -> false;
        };
    if (tooBig) {
      return new GatewayException(
          ErrorCode.NUMERIC_OUT_OF_RANGE,
          type.equals("numeric")
              ? "numeric field overflow"
              : "value \"" + value + "\" is out of range for type " + type,
          cause);
    }
    return new GatewayException(
        type.equals("interval")
            ? ErrorCode.INVALID_DATETIME_FORMAT
            : ErrorCode.INVALID_TEXT_REPRESENTATION,
        "invalid input syntax for type " + type + ": \"" + value + "\"",
        cause);
  }

  private static GatewayException badValue(String kind, String text, Exception cause) {
    if (text.contains(".parquet")
        || text.contains("Parquet")
        || text.matches("(?s).*['\" ]/\\S+/.*")) {
      return unreadable(cause);
    } else if (kind.equals("Out of Range")
        || text.contains("out of range")
        || text.startsWith("Could not cast value")
        || text.startsWith("Failed to cast decimal value")) {
      String type =
          TYPE_NAME
              .matcher(text)
              .results()
              .map(found -> sqlName(found.group()))
              .reduce((first, last) -> last)
              .orElse("value");
      return new GatewayException(
          ErrorCode.NUMERIC_OUT_OF_RANGE,
          type.equals("numeric") ? "numeric field overflow" : type + " out of range",
          cause);
    }
    String firstLine =
        text.lines()
            .findFirst()
            .orElse("")
            .replaceAll(" (when casting from source column|in expression) .*", "");
    return new GatewayException(
        kind.equals("Conversion")
            ? ErrorCode.INVALID_TEXT_REPRESENTATION
            : ErrorCode.INVALID_PARAMETER_VALUE,
        firstLine,
        cause);
  }

  private static String sqlName(String duckDbType) {
    return switch (duckDbType) {
      case "INT16" -> "smallint";
      case "INT32" -> "integer";
      case "INT64" -> "bigint";
      case "INT128", "HUGEINT", "DECIMAL" -> "numeric";
      case "FLOAT" -> "real";
      case "DOUBLE" -> "double precision";
      case "BOOL" -> "boolean";
      default -> duckDbType.toLowerCase(Locale.ROOT);
    };
  }

  private static GatewayException outOfMemory(String text, Exception cause) {
    if (text.contains("max_temp_directory_size")) {
      return new GatewayException(
          ErrorCode.DISK_FULL,
          "the query needs more temporary disk space than the engine may use",
          cause);
    }
    return new GatewayException(
            ErrorCode.OUT_OF_MEMORY,
            "out of memory: the query needs more than the engine may use",
            cause)
        .withHint("Read fewer rows or columns, or give the engine more memory.");
  }

  private static GatewayException io(String text, Exception cause) {
    if (StorageErrors.isDiskFull(text)) {
      return StorageErrors.diskFull(cause);
    }
    return text.startsWith("No files found") || text.contains("No such file")
        ? StorageErrors.missingFile(cause)
        : unreadable(cause);
  }

  private static GatewayException unreadable(Exception cause) {
    return new GatewayException(
        ErrorCode.IO_ERROR,
        "could not read or write a data file; the server's log has the cause",
        cause);
  }

  private static GatewayException internal(Exception cause) {
    return new GatewayException(
        ErrorCode.INTERNAL_ERROR,
        "the engine could not run the query; the server's log has the cause",
        cause);
  }
}
