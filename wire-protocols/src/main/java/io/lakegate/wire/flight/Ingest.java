package io.lakegate.wire.flight;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.TransactionState;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest.TableDefinitionOptions.TableNotExistOption;

/**
 * Flight SQL's bulk ingest. It is sent to the session as {@code COPY}, after whatever the table
 * needs first, and all in one transaction.
 */
final class Ingest {
  private final CommandStatementIngest command;
  private final IngestedRows rows;
  private final String table;
  private final List<Column> columns;

  Ingest(CommandStatementIngest command, IngestedRows rows) {
    this.command = command;
    this.rows = rows;
    this.table = name(command);
    this.columns = rows.columns();
    if (command.getOptionsCount() > 0) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "an ingest has no option " + command.getOptionsMap().keySet());
    }
  }

  private static String name(CommandStatementIngest command) {
    if (command.getTemporary()) {
      return "pg_temp." + Quoting.identifier(command.getTable());
    } else if (!command.getCatalog().isEmpty() && command.getSchema().isEmpty()) {
      throw new GatewayException(
          ErrorCode.INVALID_NAME, "an ingest that names a catalog must name a schema too");
    }
    return Stream.of(command.getCatalog(), command.getSchema())
            .filter(part -> !part.isEmpty())
            .map(part -> Quoting.identifier(part) + ".")
            .collect(joining())
        + Quoting.identifier(command.getTable());
  }

  /** Gives the number of rows. */
  long run(QuerySession session) {
    List<String> definitions = definitions();
    boolean ownTransaction =
        !definitions.isEmpty() && session.transactionState() == TransactionState.IDLE;
    try {
      if (ownTransaction) {
        execute(session, "BEGIN");
      }
      definitions.forEach(sql -> execute(session, sql));
      session.onUpload(rows);
      Outcome.Done done =
          (Outcome.Done) execute(session, "COPY " + table + list(column -> "") + " FROM STDIN");
      if (ownTransaction) {
        execute(session, "COMMIT");
      }
      return done.rows().orElse(0);
    } finally {
      session.onUpload(null);
      if (ownTransaction && session.transactionState() != TransactionState.IDLE) {
        execute(session, "ROLLBACK");
      }
    }
  }

  private List<String> definitions() {
    TableDefinitionOptions options = command.getTableDefinitionOptions();
    boolean creates = options.getIfNotExist() == TableNotExistOption.TABLE_NOT_EXIST_OPTION_CREATE;
    Supplier<String> definition = () -> table + list(column -> " " + sqlType(column.type()));
    return switch (options.getIfExists()) {
      case TABLE_EXISTS_OPTION_APPEND ->
          creates ? List.of("CREATE TABLE IF NOT EXISTS " + definition.get()) : List.of();
      case TABLE_EXISTS_OPTION_REPLACE ->
          List.of(
              "DROP TABLE " + (creates ? "IF EXISTS " : "") + table,
              "CREATE TABLE " + definition.get());
      case TABLE_EXISTS_OPTION_FAIL, TABLE_EXISTS_OPTION_UNSPECIFIED, UNRECOGNIZED -> {
        if (!creates) {
          throw new GatewayException(
              ErrorCode.INVALID_PARAMETER_VALUE,
              "an ingest must create its table, append to it or replace it");
        }
        yield List.of("CREATE TABLE " + definition.get());
      }
    };
  }

  private String list(Function<Column, String> rest) {
    return columns.stream()
        .map(column -> Quoting.identifier(column.name()) + rest.apply(column))
        .collect(joining(", ", " (", ")"));
  }

  private static String sqlType(DataType type) {
    return switch (type.kind()) {
      case UNKNOWN -> "text";
      case ARRAY -> sqlType(type.element()) + "[]";
      default -> type.toString();
    };
  }

  private static Outcome execute(QuerySession session, String sql) {
    return session.execute(session.parse(sql).get(0));
  }
}
