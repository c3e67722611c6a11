package io.lakegate.wire.flight;

import com.google.protobuf.ProtocolMessageEnum;
import io.lakegate.api.access.Limits;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlNullOrdering;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlOuterJoinsSupportLevel;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedCaseSensitivity;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedElementActions;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedGroupBy;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedResultSetType;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedSubqueries;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedTransaction;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlSupportedUnions;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlTransactionIsolationLevel;
import org.apache.arrow.flight.sql.impl.FlightSql.SupportedAnsi92SqlGrammarLevel;
import org.apache.arrow.flight.sql.impl.FlightSql.SupportedSqlGrammar;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** What {@code GetSqlInfo} says about the server and its SQL. */
final class ServerInfo {
  private final Map<Integer, Object> facts = new TreeMap<>();

  ServerInfo(String release, Limits limits) {
    put("Lakegate", SqlInfo.FLIGHT_SQL_SERVER_NAME);
    put(release, SqlInfo.FLIGHT_SQL_SERVER_VERSION);
    put(
        Objects.toString(Schema.class.getPackage().getImplementationVersion(), ""),
        SqlInfo.FLIGHT_SQL_SERVER_ARROW_VERSION);
    put(
        true,
        SqlInfo.FLIGHT_SQL_SERVER_SQL,
        SqlInfo.FLIGHT_SQL_SERVER_CANCEL,
        SqlInfo.SQL_DDL_SCHEMA,
        SqlInfo.SQL_DDL_TABLE,
        SqlInfo.SQL_ALL_TABLES_ARE_SELECTABLE,
        SqlInfo.SQL_SUPPORTS_COLUMN_ALIASING,
        SqlInfo.SQL_NULL_PLUS_NULL_IS_NULL,
        SqlInfo.SQL_SUPPORTS_TABLE_CORRELATION_NAMES,
        SqlInfo.SQL_SUPPORTS_EXPRESSIONS_IN_ORDER_BY,
        SqlInfo.SQL_SUPPORTS_ORDER_BY_UNRELATED,
        SqlInfo.SQL_SUPPORTS_LIKE_ESCAPE_CLAUSE,
        SqlInfo.SQL_SUPPORTS_NON_NULLABLE_COLUMNS,
        SqlInfo.SQL_CATALOG_AT_START,
        SqlInfo.SQL_CORRELATED_SUBQUERIES_SUPPORTED,
        SqlInfo.FLIGHT_SQL_SERVER_BULK_INGESTION,
        SqlInfo.SQL_SAVEPOINTS_SUPPORTED,
        SqlInfo.SQL_TRANSACTIONS_SUPPORTED,
        SqlInfo.FLIGHT_SQL_SERVER_INGEST_TRANSACTIONS_SUPPORTED,
        SqlInfo.SQL_BATCH_UPDATES_SUPPORTED);
    put(
        false,
        SqlInfo.FLIGHT_SQL_SERVER_READ_ONLY,
        SqlInfo.FLIGHT_SQL_SERVER_SUBSTRAIT,
        SqlInfo.SQL_DDL_CATALOG,
        SqlInfo.SQL_SUPPORTS_DIFFERENT_TABLE_CORRELATION_NAMES,
        SqlInfo.SQL_SUPPORTS_INTEGRITY_ENHANCEMENT_FACILITY,
        SqlInfo.SQL_SELECT_FOR_UPDATE_SUPPORTED,
        SqlInfo.SQL_STORED_PROCEDURES_SUPPORTED,
        SqlInfo.SQL_MAX_ROW_SIZE_INCLUDES_BLOBS,
        SqlInfo.SQL_DATA_DEFINITION_CAUSES_TRANSACTION_COMMIT,
        SqlInfo.SQL_DATA_DEFINITIONS_IN_TRANSACTIONS_IGNORED,
        SqlInfo.SQL_NAMED_PARAMETERS_SUPPORTED,
        SqlInfo.SQL_LOCATORS_UPDATE_COPY,
        SqlInfo.SQL_STORED_FUNCTIONS_USING_CALL_SYNTAX_SUPPORTED);
    putGrammar();
    // The JDBC driver needs every limit, and 0 stands for one that is not stated.
    Stream.of(SqlInfo.values())
        .filter(info -> info.name().startsWith("SQL_MAX_"))
        .forEach(info -> facts.putIfAbsent(info.getNumber(), 0L));
    put(0L, SqlInfo.SQL_DB_SCHEMA_NAME_LENGTH);
    put(
        (long) SqlTransactionIsolationLevel.SQL_TRANSACTION_READ_COMMITTED_VALUE,
        SqlInfo.SQL_DEFAULT_TRANSACTION_ISOLATION);
    put((long) limits.connections(), SqlInfo.SQL_MAX_CONNECTIONS);
    put((long) limits.preparedStatements(), SqlInfo.SQL_MAX_STATEMENTS);
    put(
        SqlSupportedTransaction.SQL_SUPPORTED_TRANSACTION_TRANSACTION_VALUE,
        SqlInfo.FLIGHT_SQL_SERVER_TRANSACTION);
    put(
        bits(
            SqlTransactionIsolationLevel.SQL_TRANSACTION_READ_COMMITTED,
            SqlTransactionIsolationLevel.SQL_TRANSACTION_REPEATABLE_READ),
        SqlInfo.SQL_SUPPORTED_TRANSACTIONS_ISOLATION_LEVELS);
    put(
        bits(SqlSupportedResultSetType.SQL_RESULT_SET_TYPE_FORWARD_ONLY),
        SqlInfo.SQL_SUPPORTED_RESULT_SET_TYPES);
  }

  private void putGrammar() {
    put("\"", SqlInfo.SQL_IDENTIFIER_QUOTE_CHAR);
    put("\\", SqlInfo.SQL_SEARCH_STRING_ESCAPE);
    put("$", SqlInfo.SQL_EXTRA_NAME_CHARACTERS);
    put("schema", SqlInfo.SQL_SCHEMA_TERM);
    put("procedure", SqlInfo.SQL_PROCEDURE_TERM);
    put("endpoint", SqlInfo.SQL_CATALOG_TERM);
    put(
        SqlSupportedCaseSensitivity.SQL_CASE_SENSITIVITY_LOWERCASE_VALUE,
        SqlInfo.SQL_IDENTIFIER_CASE);
    // The enumeration has no member for names that keep their case.
    put(
        SqlSupportedCaseSensitivity.SQL_CASE_SENSITIVITY_UNKNOWN_VALUE,
        SqlInfo.SQL_QUOTED_IDENTIFIER_CASE);
    put(SqlNullOrdering.SQL_NULLS_SORTED_HIGH_VALUE, SqlInfo.SQL_NULL_ORDERING);
    // These name the functions of JDBC's {fn ...} syntax, which nothing here translates.
    put(
        List.of(),
        SqlInfo.SQL_NUMERIC_FUNCTIONS,
        SqlInfo.SQL_STRING_FUNCTIONS,
        SqlInfo.SQL_SYSTEM_FUNCTIONS,
        SqlInfo.SQL_DATETIME_FUNCTIONS);
    put(Map.of(), SqlInfo.SQL_SUPPORTS_CONVERT);
    put(bits(), SqlInfo.SQL_SUPPORTED_POSITIONED_COMMANDS);
    put(
        bits(SqlSupportedElementActions.SQL_ELEMENT_IN_PROCEDURE_CALLS),
        SqlInfo.SQL_SCHEMAS_SUPPORTED_ACTIONS,
        SqlInfo.SQL_CATALOGS_SUPPORTED_ACTIONS);
    put(bits(SupportedSqlGrammar.SQL_MINIMUM_GRAMMAR), SqlInfo.SQL_SUPPORTED_GRAMMAR);
    put(bits(SupportedAnsi92SqlGrammarLevel.ANSI92_ENTRY_SQL), SqlInfo.SQL_ANSI92_SUPPORTED_LEVEL);
    put(
        bits(
            SqlOuterJoinsSupportLevel.SQL_LIMITED_OUTER_JOINS,
            SqlOuterJoinsSupportLevel.SQL_FULL_OUTER_JOINS),
        SqlInfo.SQL_OUTER_JOINS_SUPPORT_LEVEL);
    put(
        bits(
            SqlSupportedGroupBy.SQL_GROUP_BY_UNRELATED,
            SqlSupportedGroupBy.SQL_GROUP_BY_BEYOND_SELECT),
        SqlInfo.SQL_SUPPORTED_GROUP_BY);
    put(
        bits(SqlSupportedUnions.SQL_UNION, SqlSupportedUnions.SQL_UNION_ALL),
        SqlInfo.SQL_SUPPORTED_UNIONS);
    put(
        bits(
            SqlSupportedSubqueries.SQL_SUBQUERIES_IN_COMPARISONS,
            SqlSupportedSubqueries.SQL_SUBQUERIES_IN_EXISTS,
            SqlSupportedSubqueries.SQL_SUBQUERIES_IN_INS,
            SqlSupportedSubqueries.SQL_SUBQUERIES_IN_QUANTIFIEDS),
        SqlInfo.SQL_SUPPORTED_SUBQUERIES);
  }

  private void put(Object value, SqlInfo... names) {
    Stream.of(names).forEach(name -> facts.put(name.getNumber(), value));
  }

  private static int bits(ProtocolMessageEnum... members) {
    return Stream.of(members).mapToInt(member -> 1 << member.getNumber()).sum();
  }

  /** All of them if none is named. Those that are unknown here are left out. */
  List<List<@Nullable Object>> rows(List<Integer> wanted, CatalogReader lake) {
    Map<Integer, Object> known = new TreeMap<>(facts);
    if (wanted.isEmpty() || wanted.contains(SqlInfo.SQL_KEYWORDS_VALUE)) {
      known.put(
          SqlInfo.SQL_KEYWORDS_VALUE,
          lake
              .rows("SELECT upper(word) FROM pg_get_keywords() WHERE catcode = 'R' ORDER BY 1")
              .stream()
              .map(row -> row.get(0))
              .toList());
    }
    return (wanted.isEmpty() ? known.keySet() : wanted)
        .stream()
            .filter(known::containsKey)
            .distinct()
            .map(name -> Listings.row(name, known.get(name)))
            .toList();
  }
}
