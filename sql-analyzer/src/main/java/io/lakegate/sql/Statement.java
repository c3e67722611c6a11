package io.lakegate.sql;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.session.UploadFormat;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableChange;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.DataType;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a statement asks for, with every name resolved. */
public sealed interface Statement {
  record Query(RenderableSql query) implements Statement {}

  /**
   * A query of nothing but the system catalogs and the session, which the gateway answers itself.
   *
   * @param changes take effect if the query gives a row
   */
  record CatalogQuery(RenderableSql query, List<SetConfig> changes) implements Statement {}

  /**
   * Appends rows.
   *
   * @param rows gives every column of the table, in its order and of its type; nulls in required
   *     columns are left for the writer to refuse
   */
  record Insert(TableName table, RenderableSql rows) implements Statement {}

  /**
   * {@code UPDATE}, {@code DELETE}, {@code MERGE}, or an {@code INSERT} that has keys to keep or
   * rows to return.
   *
   * @param whole the statement for an engine that changes tables itself; null for an {@code
   *     INSERT}, whose rows any engine may compute
   */
  record ChangeRows(
      TableName table, ChangeSteps<RenderableSql> steps, @Nullable RenderableSql whole)
      implements Statement {}

  /** It has a scan of each table, in order. */
  record Truncate(List<TableName> tables, boolean restartIdentity, boolean cascade)
      implements Statement {}

  /**
   * A bulk load. Its client sends the rows once, so it cannot be run again.
   *
   * @param fields those of each row, which are the columns of {@link TableRef#UPLOAD}
   * @param insert reads that relation
   */
  record Load(
      TableName table,
      List<TableColumn> fields,
      UploadFormat format,
      ZoneId zone,
      Assignment assignment,
      Statement insert)
      implements Statement {
    /** Converts a value to a field's type, by the dialect's rules. For one thread at a time. */
    public interface Assignment {
      @Nullable Object apply(Object value, DataType type, TableColumn field);
    }

    public Load around(Statement other) {
      return new Load(table, fields, format, zone, assignment, other);
    }
  }

  /**
   * Creates a table.
   *
   * @param rows as for {@link Insert}; null unless the statement has {@code AS}
   */
  record CreateTable(
      TableDefinition table,
      boolean ifNotExists,
      @Nullable RenderableSql rows,
      @Nullable OnCommit onCommit,
      List<String> notices)
      implements Statement {}

  /** What the end of a transaction does to a temporary table. */
  enum OnCommit {
    PRESERVE_ROWS,
    DELETE_ROWS,
    DROP
  }

  /** With {@code ifExists}, some of the tables may not exist. */
  record DropTables(List<TableName> tables, boolean ifExists) implements Statement {}

  record ChangeViews(String command, List<ViewChange> changes, List<String> notices)
      implements Statement {}

  record CreateSchema(SchemaName schema, boolean ifNotExists) implements Statement {}

  record DropSchema(SchemaName schema, boolean ifExists, boolean cascade) implements Statement {}

  /**
   * Changes the definitions of tables, and then their names.
   *
   * @param rows null if the stored rows fit as they are. Otherwise it fails unless those of the
   *     first change's table do, and if that computes columns, gives the rows as for {@link Insert}
   */
  record AlterTables(
      String command,
      List<TableChange> changes,
      @Nullable RenderableSql rows,
      List<Rename> renames,
      List<String> notices)
      implements Statement {}

  record Rename(TableName from, TableName to) {}

  /**
   * A maintenance procedure, its arguments evaluated to the Java classes of {@link
   * io.lakegate.api.type.TypeKind}. A quoted constant is a {@code String}.
   */
  record Call(
      String catalog,
      String procedure,
      List<@Nullable Object> positional,
      Map<String, @Nullable Object> named)
      implements Statement {}

  /** A change that {@code IF EXISTS} or {@code IF NOT EXISTS} has made needless. */
  record Skip(String command, String notice) implements Statement {}

  record ExplainRoute(Statement explained) implements Statement {}

  /** A statement that only concerns the session. Names of settings are in lower case. */
  sealed interface SessionCommand extends Statement {}

  /** One that only a single dialect has. */
  sealed interface OfDialect extends SessionCommand permits TrinoCommand {}

  /**
   * Changes a setting. {@code SET TIME ZONE}, {@code SET NAMES} and {@code SET SCHEMA} arrive under
   * the names of their settings.
   *
   * @param values the items of the list, unquoted; empty for {@code DEFAULT}
   */
  record SetSetting(String name, List<String> values, boolean local) implements SessionCommand {}

  /** A null name stands for {@code ALL}. */
  record Reset(@Nullable String name) implements SessionCommand {}

  /** A null name stands for {@code ALL}. */
  record Show(@Nullable String name) implements SessionCommand {}

  /**
   * The modes that a statement names for a transaction; null for each that it leaves out.
   *
   * @param isolation in lower case, such as {@code read committed}
   */
  record TransactionModes(@Nullable String isolation, @Nullable Boolean readOnly) {}

  record Begin(String command, TransactionModes modes, boolean snapshotNow)
      implements SessionCommand {
    public Begin(String command, TransactionModes modes) {
      this(command, modes, false);
    }
  }

  /** With {@code session}, sets the defaults for later transactions. */
  record SetTransaction(TransactionModes modes, boolean session) implements SessionCommand {}

  /** {@code LOCK TABLE … IN ACCESS SHARE MODE}. Binding it has read the tables' definitions. */
  record HoldTables() implements SessionCommand {}

  record Commit() implements SessionCommand {}

  record Rollback() implements SessionCommand {}

  record Savepoint(String name) implements SessionCommand {}

  record ReleaseSavepoint(String name) implements SessionCommand {}

  record RollbackToSavepoint(String name) implements SessionCommand {}

  /** A null name stands for {@code ALL}. */
  record Deallocate(@Nullable String name) implements SessionCommand {}

  record DiscardAll() implements SessionCommand {}

  /** A call of {@code set_config}, whose value is in the form that {@code SHOW} gives. */
  record SetConfig(String name, String value, boolean local) implements SessionCommand {}

  /** Drops what a session here cannot have, as {@code UNLISTEN} and {@code DISCARD TEMP} do. */
  record NothingToDrop(String command) implements SessionCommand {}

  /** MySQL's {@code USE}. */
  record Use(String schema) implements SessionCommand {}

  /** MySQL's {@code KILL}. */
  record Kill(long id, boolean queryOnly) implements SessionCommand {}

  /** MySQL's {@code SET}, with its values computed. {@code SET NAMES} arrives as its variables. */
  record SetVariables(List<Variable> variables) implements SessionCommand {}

  /**
   * MySQL's {@code SELECT … INTO}, or a {@code SET} that needs an engine. The named variables take
   * the row of {@code SqlAnalyzer.assignedValues}, and the others are set with them.
   */
  record SelectInto(List<String> names, List<Variable> others) implements SessionCommand {}

  /** MySQL's {@code LOCK TABLES … READ}. Each name has a table, perhaps after its database. */
  record LockTables(List<List<String>> names) implements SessionCommand {}

  record UnlockTables() implements SessionCommand {}

  /**
   * One assignment of {@link SetVariables}. A user's variable is named {@code @name}, and its value
   * is an opaque text for {@link AnalysisContext#settings} to give back under that name.
   */
  record Variable(boolean global, String name, @Nullable String value, boolean toDefault) {}

  /**
   * MySQL's {@code SHOW} or {@code DESCRIBE}.
   *
   * @param what its words in lower case, one spelling for synonyms, such as {@code columns} or
   *     {@code create table}
   * @param options those of {@code full}, {@code extended}, {@code global}, {@code session} and
   *     {@code count} that it has
   * @param name the table or database that it is about
   * @param where the text of its condition
   */
  record ShowListing(
      String what,
      Set<String> options,
      @Nullable String schema,
      @Nullable String name,
      @Nullable String like,
      @Nullable String where)
      implements SessionCommand {}
}
