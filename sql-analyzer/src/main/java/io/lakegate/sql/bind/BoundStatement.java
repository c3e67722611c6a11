package io.lakegate.sql.bind;

import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import io.lakegate.sql.Statement;
import io.lakegate.sql.tree.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bound statement.
 *
 * @param reads a query that reads everything that the statement reads, if it reads anything
 * @param columns those of its result
 */
public record BoundStatement(
    Statement statement,
    StatementKind kind,
    @Nullable Query reads,
    List<Column> columns,
    List<TableName> written) {
  static BoundStatement of(Statement statement, StatementKind kind, List<TableName> written) {
    return new BoundStatement(statement, kind, null, List.of(), written);
  }
}
