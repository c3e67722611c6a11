package io.lakegate.sql.bind;

import io.lakegate.api.session.ClientDialect;
import io.lakegate.sql.ListedFunction;
import io.lakegate.sql.parse.ParsedSql;
import io.lakegate.sql.parse.SqlLimits;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;

/**
 * How a client's dialect is read: its grammar, and its rules for binding. A dialect's package lists
 * its own as a service, so that the binder can read a view or a default in it without knowing it.
 */
public interface SqlDialect {
  ClientDialect name();

  /**
   * Parses every statement of a script.
   *
   * @param modes the session's flags that change how text is read
   */
  List<ParsedSql> script(String sql, Set<String> modes, SqlLimits limits);

  /** Parses an expression, under the default flags. */
  SqlNode expression(String sql);

  Rules rules(Binding binding);

  /** Empty if the dialect has no statement that lists them. */
  default List<ListedFunction> functions() {
    return List.of();
  }
}
