package io.lakegate.sql.parse;

import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;

/** A statement about views, as it was written. */
public sealed interface ViewCommand {
  /** What must hold of the name beforehand. */
  enum Existing {
    REFUSED,
    REPLACED,
    REQUIRED
  }

  /**
   * Creates or replaces a view.
   *
   * @param sql the text of its query
   * @param position where that starts in the statement
   * @param modes the flags of MySQL's {@code sql_mode} that the text was read under
   * @param asDefiner whether the statement asks for the view to be read with its creator's rights
   */
  record Create(
      SqlIdentifier name,
      Existing existing,
      List<String> columns,
      String sql,
      int position,
      Set<String> modes,
      boolean asDefiner)
      implements ViewCommand {}

  record Drop(List<SqlIdentifier> names, boolean ifExists) implements ViewCommand {}

  record Rename(SqlIdentifier name, boolean ifExists, String to) implements ViewCommand {}

  record Move(SqlIdentifier name, boolean ifExists, SqlIdentifier schema) implements ViewCommand {}

  record RenameColumn(SqlIdentifier name, boolean ifExists, String column, String to)
      implements ViewCommand {}
}
