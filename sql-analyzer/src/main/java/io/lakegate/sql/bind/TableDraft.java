package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.ColumnDeclaration;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.StoredExpression;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.parse.TableAction;
import io.lakegate.sql.parse.WrittenExpression;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** A table's definition, while a statement's actions build or change it. */
final class TableDraft {
  private static final int MAX_COLUMNS = 10_000;

  final Binding binding;
  final TableName name;
  final List<TableColumn> columns;
  final TableOptions options;
  final Set<String> notices = new LinkedHashSet<>();

  /** Null for a new table. */
  final TableNames.@Nullable Found stored;

  /** By field id: the columns whose values in the stored rows have to be computed. */
  final Map<Integer, Expr> computed = new HashMap<>();

  Declarations declared;

  private FromBinder.@Nullable Bound scan;
  private int added;

  TableDraft(Binding binding, TableName name, TableNames.@Nullable Found stored) {
    this.binding = binding;
    this.name = name;
    this.stored = stored;
    this.columns = new ArrayList<>(stored == null ? List.of() : stored.schema().columns());
    this.declared = stored == null ? Declarations.NONE : stored.schema().declared();
    this.options = new TableOptions(this);
  }

  /** Takes the actions in order, but the constraints once every column is there. */
  void apply(List<TableAction> actions) {
    List<TableAction> later = new ArrayList<>();
    ColumnActions columnActions = new ColumnActions(this, later);
    ConstraintActions constraints = new ConstraintActions(this);
    for (TableAction action : actions) {
      if (!constraints.drop(action)) {
        columnActions.apply(action);
      }
    }
    // A foreign key may refer to a key of its own table.
    later.sort(Comparator.comparing(TableAction.AddForeignKey.class::isInstance));
    for (TableAction action : later) {
      if (action instanceof TableAction.AlterCounter counter) {
        new CounterActions(this).restartAutoIncrement(counter.options());
      } else if (!constraints.add(action)) {
        options.apply(action);
      }
    }
    if (columns.isEmpty() || columns.size() > MAX_COLUMNS) {
      throw new GatewayException(
          columns.isEmpty() ? ErrorCode.INVALID_TABLE_DEFINITION : ErrorCode.LIMIT_EXCEEDED,
          "a table needs from 1 to " + MAX_COLUMNS + " columns");
    }
    constraints.requireUsable();
  }

  TableSchema schema() {
    return new TableSchema(columns, declared);
  }

  /** The table as it would be, if it were made now. */
  TableNames.Found table() {
    return new TableNames.Found(TableRef.of(name), schema(), binding.conventions);
  }

  boolean isMysql() {
    return binding.follows(Convention.MYSQL_ERROR_CODES);
  }

  Optional<TableColumn> find(String column) {
    return columns.stream()
        .filter(each -> each.name().equals(column))
        .findFirst()
        .or(
            () ->
                columns.stream()
                    .filter(each -> isMysql() && each.name().equalsIgnoreCase(column))
                    .findFirst());
  }

  TableColumn column(SqlIdentifier column) {
    return find(column.getSimple())
        .orElseThrow(
            () ->
                new GatewayException(
                        ErrorCode.UNDEFINED_COLUMN,
                        "column \"%s\" of relation \"%s\" does not exist"
                            .formatted(column.getSimple(), name.name()))
                    .at(SyntaxNode.position(column)));
  }

  TableColumn column(int id) {
    return columns.stream().filter(column -> column.id() == id).findFirst().orElseThrow();
  }

  TableColumn add(String column, DataType type, boolean required) {
    requireUnused(column);
    added++;
    columns.add(new TableColumn(stored == null ? added : -added, column, type, required));
    return columns.get(columns.size() - 1);
  }

  void requireUnused(String column) {
    if (find(column).isPresent()) {
      throw new GatewayException(
          ErrorCode.DUPLICATE_COLUMN,
          stored == null
              ? "column \"" + column + "\" specified more than once"
              : "column \"%s\" of relation \"%s\" already exists".formatted(column, name.name()));
    }
  }

  /** Replaces the column of the same field id. */
  void replace(TableColumn changed) {
    columns.replaceAll(column -> column.id() == changed.id() ? changed : column);
  }

  void require(int id, boolean required) {
    TableColumn column = column(id);
    replace(new TableColumn(id, column.name(), column.type(), required));
  }

  void declare(TableColumn column, UnaryOperator<ColumnDeclaration> change) {
    declared = declared.withColumn(column.id(), change.apply(declared.column(column.id())));
  }

  StoredExpression expression(WrittenExpression written) {
    return written.stored(
        isMysql() ? StoredExpression.Dialect.MYSQL : StoredExpression.Dialect.POSTGRES,
        name.name(),
        column -> find(column).stream().mapToInt(TableColumn::id).findFirst());
  }

  /** The stored rows. Asking for them makes the statement read the table. */
  FromBinder.Bound scan() {
    if (scan == null) {
      scan = new FromBinder(binding, Scope.EMPTY).scan(requireNonNull(stored), name.name());
    }
    return scan;
  }

  /** What a stored row is to hold in the column. */
  Expr value(TableColumn column) {
    Expr value = computed.get(column.id());
    if (value != null) {
      return value;
    }
    return requireNonNull(stored)
        .schema()
        .column(column.id())
        .map(
            old ->
                binding.casts.to(
                    new Expr.ColumnRef(((From.Table) scan().from()).id(), old.id(), old.type()),
                    column.type()))
        .orElse(new Expr.Literal(column.type(), null));
  }
}
