package io.lakegate.api.session;

/** The SQL that a client speaks, which defines its answers. Its protocol chooses it at login. */
public enum ClientDialect {
  POSTGRES,
  /** PostgreSQL's, where {@code ?} is a parameter and JSON's operator is {@code ??}. */
  FLIGHT_SQL,
  MYSQL,
  TRINO
}
