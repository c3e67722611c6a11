package io.lakegate.server.admin;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.api.table.TableName;
import io.lakegate.server.state.QueryHistory;
import java.util.function.Predicate;

/**
 * What one request may be told. As a predicate it passes the tables that it may know of.
 *
 * @param seesValues whether it gets what may hold values of rows: bounds, partitions' names, files'
 *     paths, error messages and other users' SQL
 */
public record Viewer(String user, boolean seesValues, Predicate<TableName> tables)
    implements Predicate<TableName> {
  @Override
  public boolean test(TableName table) {
    return tables.test(table);
  }

  /** The figures of a statement tell about the rows of its tables. */
  boolean sees(QueryHistory.Entry query) {
    QueryTrace.Subject subject = query.trace().subject();
    return subject == null || subject.tables().stream().allMatch(tables);
  }

  boolean seesTextOf(Caller sender) {
    return seesValues || user.equals(sender.user());
  }
}
