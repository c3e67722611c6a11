package io.lakegate.api.error;

import java.util.Arrays;
import java.util.Optional;

/** Why a statement or a login failed. The SQLSTATEs are PostgreSQL's, but for those with an L. */
public enum ErrorCode {
  FEATURE_NOT_SUPPORTED("0A000", Category.USER),
  RESULT_TYPE_CHANGED("0A000", Category.USER),
  TOO_MANY_LOGINS("08004", Category.USER),
  PROTOCOL_VIOLATION("08P01", Category.USER),
  CARDINALITY_VIOLATION("21000", Category.USER),
  DATA_EXCEPTION("22000", Category.USER),
  STRING_TOO_LONG("22001", Category.USER),
  NUMERIC_OUT_OF_RANGE("22003", Category.USER),
  INVALID_DATETIME_FORMAT("22007", Category.USER),
  DATETIME_OUT_OF_RANGE("22008", Category.USER),
  SUBSTRING_ERROR("22011", Category.USER),
  DIVISION_BY_ZERO("22012", Category.USER),
  INVALID_REGULAR_EXPRESSION("2201B", Category.USER),
  INVALID_LOGARITHM_ARGUMENT("2201E", Category.USER),
  INVALID_POWER_ARGUMENT("2201F", Category.USER),
  INVALID_LIMIT("2201W", Category.USER),
  INVALID_OFFSET("2201X", Category.USER),
  CHARACTER_NOT_IN_REPERTOIRE("22021", Category.USER),
  INVALID_PARAMETER_VALUE("22023", Category.USER),
  INVALID_ESCAPE_SEQUENCE("22025", Category.USER),
  INVALID_JSON_TEXT("22032", Category.USER),
  INCORRECT_VALUE("22018", Category.USER),
  INVALID_TEXT_REPRESENTATION("22P02", Category.USER),
  INVALID_BINARY_REPRESENTATION("22P03", Category.USER),
  NOT_NULL_VIOLATION("23502", Category.USER),
  UNIQUE_VIOLATION("23505", Category.USER),
  ACTIVE_TRANSACTION("25001", Category.USER),
  READ_ONLY("25006", Category.USER),
  NO_ACTIVE_TRANSACTION("25P01", Category.USER),
  IN_FAILED_TRANSACTION("25P02", Category.USER),
  UNDEFINED_PREPARED_STATEMENT("26000", Category.USER),
  INVALID_AUTHORIZATION("28000", Category.USER),
  TLS_REQUIRED("28000", Category.USER),
  INVALID_PASSWORD("28P01", Category.USER),
  DEPENDENT_OBJECTS_EXIST("2BP01", Category.USER),
  INVALID_TRANSACTION_TERMINATION("2D000", Category.USER),
  UNDEFINED_CURSOR("34000", Category.USER),
  UNDEFINED_SAVEPOINT("3B001", Category.USER),
  UNDEFINED_DATABASE("3D000", Category.USER),
  UNDEFINED_SCHEMA("3F000", Category.USER),
  COMMIT_CONFLICT("40001", Category.EXTERNAL),
  COMMIT_STATE_UNKNOWN("40003", Category.EXTERNAL),
  REJECTED_BY_ENGINE("42000", Category.USER),
  INSUFFICIENT_PRIVILEGE("42501", Category.USER),
  SYNTAX_ERROR("42601", Category.USER),
  VALUE_COUNT_MISMATCH("21S01", Category.USER),
  MISPLACED_EXPRESSION("42P23", Category.USER),
  INVALID_NAME("42602", Category.USER),
  DUPLICATE_COLUMN("42701", Category.USER),
  AMBIGUOUS_COLUMN("42702", Category.USER),
  UNDEFINED_COLUMN("42703", Category.USER),
  UNDEFINED_OBJECT("42704", Category.USER),
  UNDEFINED_VARIABLE("42704", Category.USER),
  UNDEFINED_CONNECTION("42704", Category.USER),
  DUPLICATE_ALIAS("42712", Category.USER),
  AMBIGUOUS_FUNCTION("42725", Category.USER),
  GROUPING_ERROR("42803", Category.USER),
  DATATYPE_MISMATCH("42804", Category.USER),
  WRONG_OBJECT_TYPE("42809", Category.USER),
  CANNOT_COERCE("42846", Category.USER),
  UNDEFINED_FUNCTION("42883", Category.USER),
  UNDEFINED_TABLE("42P01", Category.USER),
  UNDEFINED_PARAMETER("42P02", Category.USER),
  DUPLICATE_CURSOR("42P03", Category.USER),
  DUPLICATE_PREPARED_STATEMENT("42P05", Category.USER),
  DUPLICATE_SCHEMA("42P06", Category.USER),
  DUPLICATE_TABLE("42P07", Category.USER),
  INVALID_COLUMN_REFERENCE("42P10", Category.USER),
  INVALID_TABLE_DEFINITION("42P16", Category.USER),
  INDETERMINATE_DATATYPE("42P18", Category.USER),
  WINDOWING_ERROR("42P20", Category.USER),
  DISK_FULL("53100", Category.RESOURCES),
  OUT_OF_MEMORY("53200", Category.RESOURCES),
  TOO_MANY_CONNECTIONS("53300", Category.RESOURCES),
  COST_LIMIT_EXCEEDED("53400", Category.USER),
  LIMIT_EXCEEDED("54000", Category.USER),
  MESSAGE_TOO_LONG("54000", Category.USER),
  STATEMENT_TOO_COMPLEX("54001", Category.USER),
  NOT_IN_PREREQUISITE_STATE("55000", Category.USER),
  APPROVAL_PENDING("55L01", Category.USER),
  CANT_CHANGE_PARAMETER("55P02", Category.USER),
  QUERY_CANCELED("57014", Category.USER),
  SHUTTING_DOWN("57P01", Category.RESOURCES),
  SESSION_REVOKED("57P01", Category.USER),
  IDLE_TIMEOUT("57P05", Category.USER),
  ENGINE_UNAVAILABLE("58000", Category.EXTERNAL),
  IO_ERROR("58030", Category.EXTERNAL),
  STATE_UNAVAILABLE("58L01", Category.EXTERNAL),
  INTERNAL_ERROR("XX000", Category.INTERNAL);

  /** Whose fault it is, which decides whether it is logged and whether a retry can help. */
  public enum Category {
    USER,
    RESOURCES,
    EXTERNAL,
    INTERNAL
  }

  private final String sqlState;
  private final Category category;

  ErrorCode(String sqlState, Category category) {
    this.sqlState = sqlState;
    this.category = category;
  }

  public static Optional<ErrorCode> ofSqlState(String sqlState) {
    return Arrays.stream(values()).filter(code -> code.sqlState.equals(sqlState)).findFirst();
  }

  public String sqlState() {
    return sqlState;
  }

  public Category category() {
    return category;
  }
}
