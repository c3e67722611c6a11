package io.lakegate.sql.bind;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableVersion;
import io.lakegate.sql.tree.Expr;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;

/** What the names in a view's {@code FROM} stand for. The reader's session has no say in that. */
interface ViewSources {
  TableNames.Found find(SqlIdentifier name, TableVersion version);

  /**
   * The columns that the query sees of what it names, if not all that there are now.
   *
   * @param visible the names of those that the reader has
   */
  Optional<List<String>> columns(SqlIdentifier name, TableNames.Found source, List<String> visible);

  /** A column as the view's dialect sees it. */
  default Expr seen(Binding binding, Expr column) {
    return column;
  }

  /** A table's columns, with those that are kept from the reader. */
  static List<TableColumn> stored(TableNames.Found table) {
    return table.schema().restriction() == null
        ? table.schema().columns()
        : table.schema().restriction().stored().columns();
  }
}
