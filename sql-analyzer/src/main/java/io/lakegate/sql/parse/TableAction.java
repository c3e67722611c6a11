package io.lakegate.sql.parse;

import io.lakegate.api.table.Counter;
import io.lakegate.api.table.Index;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * One part of a table's definition, or one action of {@code ALTER TABLE}, as it was written. A new
 * table is what its parts make of an empty one.
 */
public sealed interface TableAction {
  /**
   * A column. What follows its type arrives as further actions.
   *
   * @param type null in the column list of {@code CREATE TABLE AS}
   */
  record AddColumn(
      SqlIdentifier column, @Nullable TypeName type, boolean ifNotExists, List<TableAction> parts)
      implements TableAction {}

  /** MySQL's {@code MODIFY} and {@code CHANGE}, which say all about a column anew but its keys. */
  record RedefineColumn(SqlIdentifier column, AddColumn definition) implements TableAction {}

  /** Puts a column first, if there is none for it to follow. */
  record MoveColumn(SqlIdentifier column, @Nullable SqlIdentifier after) implements TableAction {}

  record DropColumn(SqlIdentifier column, boolean ifExists) implements TableAction {}

  record RenameColumn(SqlIdentifier column, String to) implements TableAction {}

  record SetType(SqlIdentifier column, TypeName type, @Nullable SqlNode using)
      implements TableAction {}

  record SetRequired(SqlIdentifier column, boolean required) implements TableAction {}

  record SetDefault(SqlIdentifier column, @Nullable WrittenExpression value)
      implements TableAction {}

  record SetOnUpdate(SqlIdentifier column, WrittenExpression value) implements TableAction {}

  /** A null kind drops the column's identity. */
  record SetCounter(
      SqlIdentifier column, Counter.@Nullable Kind kind, CounterOptions options, boolean ifExists)
      implements TableAction {}

  /** With no column, it is about the table's {@code AUTO_INCREMENT}. */
  record AlterCounter(
      @Nullable SqlIdentifier column, Counter.@Nullable Kind kind, CounterOptions options)
      implements TableAction {}

  /** With no column, it is the table's. */
  record Comment(@Nullable SqlIdentifier column, @Nullable String text) implements TableAction {}

  /** The options are words such as {@code defaults}. */
  record Like(SqlIdentifier table, Set<String> including) implements TableAction {
    public static final Set<String> ALL =
        Set.of("comments", "constraints", "defaults", "identity", "indexes");

    public static void choose(Set<String> including, String option, boolean included) {
      Set<String> meant = option.equals("all") ? ALL : Set.of(option);
      if (included) {
        including.addAll(meant);
      } else {
        including.removeAll(meant);
      }
    }
  }

  record IndexPart(WrittenExpression value, boolean descending) {}

  record AddIndex(
      @Nullable String name,
      Index.Kind kind,
      List<IndexPart> parts,
      @Nullable WrittenExpression where,
      boolean nullsDistinct,
      String method,
      boolean ifNotExists)
      implements TableAction {
    public static AddIndex of(@Nullable String name, Index.Kind kind, List<IndexPart> parts) {
      return new AddIndex(name, kind, parts, null, true, Index.BTREE, false);
    }
  }

  record AddCheck(@Nullable String name, WrittenExpression condition, boolean validated)
      implements TableAction {}

  /** With no referenced columns, it refers to the primary key. */
  record AddForeignKey(
      @Nullable String name,
      List<SqlIdentifier> columns,
      SqlIdentifier table,
      List<SqlIdentifier> referenced,
      String onUpdate,
      String onDelete,
      String deferral)
      implements TableAction {}

  /** With no name, it drops the primary key. */
  record DropConstraint(@Nullable String name, boolean ifExists) implements TableAction {}

  record DropIndex(String name) implements TableAction {}

  /** Renames a constraint or an index. */
  record RenameConstraint(String name, String to) implements TableAction {}

  record ValidateConstraint(String name) implements TableAction {}

  /** A name with no qualifier stays in the table's schema. */
  record RenameTable(SqlIdentifier to) implements TableAction {}

  record SetSchema(SqlIdentifier schema) implements TableAction {}

  /** A null value resets the property. */
  record SetProperty(String key, @Nullable SqlNode value) implements TableAction {}

  record SetPartitioning(List<SqlNode> fields) implements TableAction {}

  record AddPartitionField(SqlNode field) implements TableAction {}

  record DropPartitionField(SqlNode field) implements TableAction {}

  /** An option of another system's storage, of which the client is told that it has no effect. */
  record StorageOption(String name) implements TableAction {
    public static final StorageOption OWNER = new StorageOption("OWNER TO");
  }
}
