package io.lakegate.guard.privacy;

import io.lakegate.api.table.TableName;
import io.lakegate.sql.Statement;
import java.util.List;

/** Reads a procedure's arguments as the procedure itself will. */
public interface CallTargets {
  /** The tables that the call may mean. */
  List<TableName> tables(Statement.Call call);

  /** Whether it brings a table back from the trash. */
  boolean restores(Statement.Call call);

  /** The name under which a {@code rename_to} argument would restore the table. */
  TableName renamed(TableName table, String argument);
}
