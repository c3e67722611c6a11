package io.lakegate.sql.parse;

import io.lakegate.api.session.UploadFormat;
import io.lakegate.sql.Explanation;
import io.lakegate.sql.Statement;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** A whole statement as it was written, its names not yet resolved. */
public sealed interface Command {
  record Query(SqlNode query) implements Command {}

  /** A {@code WITH} list in front of a statement that changes rows. */
  record With(SqlNodeList items, Command body) implements Command {}

  /**
   * The source is null for {@code DEFAULT VALUES}.
   *
   * @param overriding {@code system} or {@code user}, for the values of identity columns
   */
  record Insert(
      SqlIdentifier table,
      @Nullable SqlNodeList columns,
      @Nullable SqlNode source,
      @Nullable SqlIdentifier alias,
      @Nullable String overriding,
      @Nullable OnConflict conflict)
      implements Command {
    public Insert(SqlIdentifier table, @Nullable SqlNodeList columns, @Nullable SqlNode source) {
      this(table, columns, source, null, null, null);
    }
  }

  /**
   * What becomes of a row whose key is taken.
   *
   * @param proposed the name of that row in the assignments, and perhaps names for its columns
   */
  record OnConflict(
      Resolution resolution,
      @Nullable Arbiter arbiter,
      Syntax.@Nullable Alias proposed,
      List<Assignment> set,
      @Nullable SqlNode where) {
    /** The table of the column that MySQL's {@code VALUES(column)} stands for. */
    public static final String PROPOSED = "VALUES()";

    public enum Resolution {
      SKIP,
      UPDATE,
      REPLACE
    }
  }

  /** Picks a key, by its name or else by its parts and its condition. */
  record Arbiter(@Nullable SqlIdentifier name, List<SqlNode> parts, @Nullable SqlNode where) {}

  record Returning(Command change, List<SqlNode> items) implements Command {}

  /**
   * MySQL's {@code UPDATE} or {@code DELETE}, whose target is among the tables that it reads.
   *
   * @param set empty for {@code DELETE}
   * @param deleted the tables that a {@code DELETE} of a join lists
   */
  record JoinedChange(
      SqlNode tables,
      List<Assignment> set,
      List<SqlIdentifier> deleted,
      @Nullable SqlNode where,
      List<SqlNode> order,
      @Nullable SqlNode limit)
      implements Command {}

  record Truncate(List<SqlIdentifier> tables, boolean restartIdentity, boolean cascade)
      implements Command {}

  record Target(SqlIdentifier table, @Nullable SqlIdentifier alias) {}

  /** Several columns take the fields of a row, or the columns of a query. */
  record Assignment(List<SqlIdentifier> columns, SqlNode value) {
    public Assignment(SqlIdentifier column, SqlNode value) {
      this(List.of(column), value);
    }

    public SqlIdentifier column() {
      return columns.get(0);
    }
  }

  record Update(
      Target target, List<Assignment> set, @Nullable SqlNode from, @Nullable SqlNode where)
      implements Command {}

  record Delete(Target target, @Nullable SqlNode using, @Nullable SqlNode where)
      implements Command {}

  record Merge(Target target, SqlNode source, SqlNode on, List<MergeCase> cases)
      implements Command {}

  sealed interface MergeCase {
    @Nullable SqlNode condition();
  }

  record MergeUpdate(@Nullable SqlNode condition, List<Assignment> set) implements MergeCase {}

  record MergeDelete(@Nullable SqlNode condition) implements MergeCase {}

  record MergeInsert(
      @Nullable SqlNode condition,
      @Nullable SqlNodeList columns,
      @Nullable String overriding,
      List<SqlNode> values)
      implements MergeCase {}

  record MergeNothing(@Nullable SqlNode condition, boolean matched) implements MergeCase {}

  record Table(TableCommand command) implements Command {}

  record DropTables(List<SqlIdentifier> names, boolean ifExists) implements Command {}

  record View(ViewCommand command) implements Command {}

  record CreateSchema(SqlIdentifier name, boolean ifNotExists) implements Command {}

  record DropSchema(SqlIdentifier name, boolean ifExists, boolean cascade) implements Command {}

  record Call(SqlIdentifier procedure, List<SqlNode> arguments) implements Command {}

  /** The arguments of {@code EXECUTE}, as a query for their text forms. */
  record Arguments(Command query) implements Command {}

  /** MySQL's {@code SET}. A user's variable has {@code @} in front of its name. */
  record SetVariables(List<VariableAssignment> assignments) implements Command {}

  record VariableAssignment(boolean global, String name, SqlNode value) {}

  /**
   * {@code COPY … FROM STDIN} or {@code LOAD DATA LOCAL}.
   *
   * @param fields what each row has: columns, or MySQL's variables with their {@code @}. Null for
   *     the table's columns
   * @param set computes columns from the fields
   */
  record Load(
      SqlIdentifier table,
      @Nullable List<SqlIdentifier> fields,
      List<Assignment> set,
      @Nullable SqlNode where,
      @Nullable OnConflict conflict,
      UploadFormat format)
      implements Command {}

  record Explain(ParsedSql explained, Explanation.Options options) implements Command {}

  record ExplainRoute(Command explained) implements Command {}

  record Lock(List<SqlIdentifier> tables) implements Command {}

  record Session(Statement.SessionCommand command) implements Command {}

  /** A statement that the gateway does not run, named by its first words. */
  record Unsupported(String name) implements Command {}
}
