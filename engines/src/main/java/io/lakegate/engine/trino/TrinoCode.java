package io.lakegate.engine.trino;

import java.util.Arrays;

/** The errors of Trino's that the gateway tells apart, under Trino's names and numbers. */
enum TrinoCode {
  GENERIC_USER_ERROR(0),
  SYNTAX_ERROR(1),
  ABANDONED_QUERY(2),
  USER_CANCELED(3),
  PERMISSION_DENIED(4),
  INVALID_FUNCTION_ARGUMENT(7),
  DIVISION_BY_ZERO(8),
  INVALID_CAST_ARGUMENT(9),
  ALREADY_EXISTS(12),
  NOT_SUPPORTED(13),
  INVALID_WINDOW_FRAME(15),
  CONSTRAINT_VIOLATION(16),
  TRANSACTION_CONFLICT(17),
  NUMERIC_VALUE_OUT_OF_RANGE(19),
  SUBQUERY_MULTIPLE_ROWS(28),
  QUERY_REJECTED(31),
  QUERY_TEXT_TOO_LARGE(35),
  ADMINISTRATIVELY_KILLED(38),
  QUERY_HAS_TOO_MANY_STAGES(40),
  CATALOG_NOT_FOUND(44),
  SCHEMA_NOT_FOUND(45),
  TABLE_NOT_FOUND(46),
  TABLE_ALREADY_EXISTS(50),
  COLUMN_ALREADY_EXISTS(51),
  MERGE_TARGET_ROW_MULTIPLE_MATCHES(119),
  GENERIC_INTERNAL_ERROR(65536),
  NO_NODES_AVAILABLE(65541),
  SERVER_SHUTTING_DOWN(65545),
  SERVER_STARTING_UP(65548),
  GENERIC_INSUFFICIENT_RESOURCES(131072),
  QUERY_QUEUE_FULL(131074),
  EXCEEDED_TIME_LIMIT(131075);

  private static final int FIRST_CONNECTOR_ERROR = 0x100_0000;

  private final int number;

  TrinoCode(int number) {
    this.number = number;
  }

  /** A number that is not listed counts as the general error of its range. */
  static TrinoCode numbered(int number) {
    for (TrinoCode code : values()) {
      if (code.number == number) {
        return code;
      }
    }
    if (number < GENERIC_INTERNAL_ERROR.number) {
      return SYNTAX_ERROR;
    }
    return number >= GENERIC_INSUFFICIENT_RESOURCES.number && number < FIRST_CONNECTOR_ERROR
        ? GENERIC_INSUFFICIENT_RESOURCES
        : GENERIC_INTERNAL_ERROR;
  }

  static TrinoCode named(String name) {
    return Arrays.stream(values())
        .filter(code -> code.name().equals(name))
        .findFirst()
        .orElse(GENERIC_INTERNAL_ERROR);
  }
}
