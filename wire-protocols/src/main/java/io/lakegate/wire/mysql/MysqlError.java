package io.lakegate.wire.mysql;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A failure under the number and SQLSTATE that MySQL gives its kind. */
record MysqlError(int number, String sqlState, String message) {
  private static final Logger LOG = LoggerFactory.getLogger(MysqlError.class);

  static MysqlError of(Throwable failure) {
    GatewayException known = known(failure);
    String text =
        known.getMessage()
            + known.context().map(row -> " " + row).orElse("")
            + known.hint().map(hint -> ". " + hint).orElse("");
    return known.context().isPresent() ? ofLoadedRow(known, text) : of(known, text);
  }

  private static MysqlError ofLoadedRow(GatewayException known, String text) {
    return switch (known.code()) {
      case TOO_FEW_FIELDS -> new MysqlError(1261, "01000", text);
      case TOO_MANY_FIELDS -> new MysqlError(1262, "01000", text);
      case NOT_NULL_VIOLATION -> new MysqlError(1263, "22004", text);
      case NUMERIC_OUT_OF_RANGE -> new MysqlError(1264, "22003", text);
      case INCORRECT_VALUE, DATETIME_OUT_OF_RANGE -> new MysqlError(1292, "22007", text);
      case INVALID_TEXT_REPRESENTATION -> new MysqlError(1366, "HY000", text);
      default -> of(known, text);
    };
  }

  private static MysqlError of(GatewayException known, String text) {
    return switch (known.code()) {
      case TOO_MANY_CONNECTIONS -> new MysqlError(1040, "08004", text);
      case INVALID_AUTHORIZATION, INVALID_PASSWORD, SESSION_REVOKED ->
          new MysqlError(1045, "28000", text);
      case TOO_MANY_LOGINS -> new MysqlError(1129, "HY000", text);
      case TLS_REQUIRED -> new MysqlError(3159, "HY000", text);
      case COST_LIMIT_EXCEEDED -> new MysqlError(1104, "42000", text);
      case UNDEFINED_DATABASE -> new MysqlError(1046, "3D000", text);
      case CHECK_VIOLATION -> new MysqlError(3819, "HY000", text);
      case DUPLICATE_OBJECT -> new MysqlError(1061, "42000", text);
      case NOT_NULL_VIOLATION -> new MysqlError(1048, "23000", text);
      case UNIQUE_VIOLATION -> new MysqlError(1062, "23000", text);
      case UNDEFINED_SCHEMA -> new MysqlError(1049, "42000", text);
      case DUPLICATE_SCHEMA -> new MysqlError(1007, "HY000", text);
      case DISK_FULL -> new MysqlError(1021, "HY000", text);
      case OUT_OF_MEMORY -> new MysqlError(1041, "HY000", text);
      case DUPLICATE_TABLE -> new MysqlError(1050, "42S01", text);
      case AMBIGUOUS_COLUMN -> new MysqlError(1052, "23000", text);
      case SHUTTING_DOWN -> new MysqlError(1053, "08S01", text);
      case UNDEFINED_COLUMN, INVALID_COLUMN_REFERENCE -> new MysqlError(1054, "42S22", text);
      case GROUPING_ERROR -> new MysqlError(1055, "42000", text);
      case DUPLICATE_COLUMN -> new MysqlError(1060, "42S21", text);
      case SYNTAX_ERROR, INVALID_NAME, INVALID_LIMIT, INVALID_OFFSET, UNDEFINED_PARAMETER ->
          new MysqlError(1064, "42000", text);
      case DUPLICATE_ALIAS -> new MysqlError(1066, "42000", text);
      case UNDEFINED_CONNECTION -> new MysqlError(1094, "HY000", text);
      case INSUFFICIENT_PRIVILEGE -> new MysqlError(1142, "42000", text);
      case UNDEFINED_TABLE -> new MysqlError(1146, "42S02", text);
      case MESSAGE_TOO_LONG -> new MysqlError(1153, "08S01", text);
      case UNDEFINED_VARIABLE -> new MysqlError(1193, "HY000", text);
      case INVALID_TRANSACTION_TERMINATION -> new MysqlError(1196, "HY000", text);
      case COMMIT_CONFLICT -> new MysqlError(1213, "40001", text);
      case LIMIT_EXCEEDED -> new MysqlError(1226, "42000", text);
      case INVALID_PARAMETER_VALUE -> new MysqlError(1231, "42000", text);
      case FEATURE_NOT_SUPPORTED -> new MysqlError(1235, "42000", text);
      case CANT_CHANGE_PARAMETER -> new MysqlError(1238, "HY000", text);
      case CARDINALITY_VIOLATION -> new MysqlError(1242, "21000", text);
      case UNDEFINED_PREPARED_STATEMENT -> new MysqlError(1243, "HY000", text);
      case INVALID_DATETIME_FORMAT, INVALID_TEXT_REPRESENTATION ->
          new MysqlError(1292, "22007", text);
      case CHARACTER_NOT_IN_REPERTOIRE -> new MysqlError(1300, "HY000", text);
      case UNDEFINED_FUNCTION, UNDEFINED_SAVEPOINT -> new MysqlError(1305, "42000", text);
      case QUERY_CANCELED -> new MysqlError(1317, "70100", text);
      case DIVISION_BY_ZERO -> new MysqlError(1365, "22012", text);
      case STRING_TOO_LONG -> new MysqlError(1406, "22001", text);
      case UNDEFINED_CURSOR -> new MysqlError(1421, "HY000", text);
      case STATEMENT_TOO_COMPLEX -> new MysqlError(1436, "HY000", text);
      case DATETIME_OUT_OF_RANGE -> new MysqlError(1441, "22008", text);
      case ACTIVE_TRANSACTION -> new MysqlError(1568, "25001", text);
      case NUMERIC_OUT_OF_RANGE -> new MysqlError(1690, "22003", text);
      case READ_ONLY -> new MysqlError(1792, "25006", text);
      case PROTOCOL_VIOLATION -> new MysqlError(1835, "HY000", text);
      case INVALID_REGULAR_EXPRESSION -> new MysqlError(3685, "HY000", text);
      case INVALID_JSON_TEXT -> new MysqlError(3141, "22032", text);
      case INCORRECT_VALUE -> new MysqlError(1525, "HY000", text);
      case VALUE_COUNT_MISMATCH -> new MysqlError(1136, "21S01", text);
      case MISPLACED_EXPRESSION -> new MysqlError(1111, "HY000", text);
      case LOCAL_FILES_DISABLED -> new MysqlError(3948, "42000", text);
      case IDLE_TIMEOUT -> new MysqlError(4031, "HY000", text);
      case DATA_EXCEPTION,
          SUBSTRING_ERROR,
          INVALID_LOGARITHM_ARGUMENT,
          INVALID_POWER_ARGUMENT,
          INVALID_ESCAPE_SEQUENCE ->
          new MysqlError(1105, "22000", text);
      case REJECTED_BY_ENGINE,
          DATATYPE_MISMATCH,
          CANNOT_COERCE,
          AMBIGUOUS_FUNCTION,
          WRONG_OBJECT_TYPE,
          WINDOWING_ERROR ->
          new MysqlError(1105, "42000", text);
      default -> new MysqlError(1105, "HY000", text);
    };
  }

  private static GatewayException known(Throwable failure) {
    if (failure instanceof GatewayException known) {
      return known;
    }
    if (failure instanceof StackOverflowError) {
      return new GatewayException(
          ErrorCode.STATEMENT_TOO_COMPLEX, "The statement is nested too deeply");
    }
    LOG.error("A command failed unexpectedly", failure);
    // The text of an unplanned exception may hold anything, so only the log gets it.
    return failure instanceof OutOfMemoryError
        ? new GatewayException(ErrorCode.OUT_OF_MEMORY, "Out of memory")
        : new GatewayException(ErrorCode.INTERNAL_ERROR, "Internal error")
            .withHint("The server's log has the details.");
  }
}
