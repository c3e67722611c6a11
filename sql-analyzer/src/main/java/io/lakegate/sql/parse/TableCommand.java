package io.lakegate.sql.parse;

import io.lakegate.sql.Statement;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A statement that defines or alters tables, as it was written. */
public sealed interface TableCommand {
  /** The query is null unless the statement has {@code AS}. */
  record Create(
      SqlIdentifier name,
      boolean temporary,
      boolean ifNotExists,
      List<TableAction> parts,
      Statement.@Nullable OnCommit onCommit,
      @Nullable SqlNode query,
      boolean withData)
      implements TableCommand {}

  /** The command is as PostgreSQL tags it: {@code CREATE INDEX} and {@code COMMENT} are two. */
  record Alter(String command, SqlIdentifier table, boolean ifExists, List<TableAction> actions)
      implements TableCommand {}

  /** MySQL's {@code RENAME TABLE}: each table of the first list gets the name in the second. */
  record Rename(List<SqlIdentifier> tables, List<SqlIdentifier> names) implements TableCommand {}

  record DropIndexes(List<SqlIdentifier> names, boolean ifExists) implements TableCommand {}

  record RenameIndex(SqlIdentifier name, boolean ifExists, String to) implements TableCommand {}

  /** A statement on a sequence that is left to its column. */
  record SequenceNote(String command, SqlIdentifier name) implements TableCommand {}

  record AlterSequence(SqlIdentifier name, boolean ifExists, CounterOptions options)
      implements TableCommand {}
}
