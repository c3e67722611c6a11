package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.render.ChangeSql;
import io.lakegate.sql.tree.Change;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds {@code UPDATE}, {@code DELETE}, {@code MERGE} and {@code ALTER TABLE}. */
final class ChangeBinder {
  private final Binding binding;
  private final TableNames names;
  private final FromBinder sources;

  ChangeBinder(Binding binding) {
    this.binding = binding;
    this.names = new TableNames(binding.context, binding.conventions);
    this.sources = new FromBinder(binding, Scope.EMPTY);
  }

  /** The table to change, and the rows that it is paired with. */
  private record Sides(
      TableNames.Found table, FromBinder.Bound target, FromBinder.@Nullable Bound source) {
    FromBinder.Bound both() {
      return source == null ? target : FromBinder.crossed(target, source);
    }
  }

  BoundStatement bind(Command command) {
    if (command instanceof Command.Update update) {
      Sides sides = sides(update.target(), update.from());
      ExpressionBinder expressions = expressions("UPDATE", sides.both());
      Change.Action action =
          new Change.Action(
              Change.Verb.UPDATE, Expr.Literal.TRUE, assignments(sides, update.set(), expressions));
      return rows(
          "UPDATE",
          StatementKind.UPDATE,
          sides,
          expressions.condition(update.where(), "WHERE"),
          List.of(action));
    } else if (command instanceof Command.Delete delete) {
      Sides sides = sides(delete.target(), delete.using());
      Expr where = expressions("WHERE", sides.both()).condition(delete.where(), "WHERE");
      Expr condition =
          sides.source() == null
              ? where
              : new Expr.Exists(
                  Query.Select.of(
                      Layers.unnamed(List.of(Expr.Literal.TRUE)),
                      List.of(Expr.Literal.TRUE),
                      sides.source().from(),
                      where));
      return rows(
          delete.command(),
          StatementKind.DELETE,
          new Sides(sides.table(), sides.target(), null),
          condition,
          List.of(new Change.Action(Change.Verb.DELETE, Expr.Literal.TRUE, Map.of())));
    } else if (command instanceof Command.Merge merge) {
      Sides sides = sides(merge.target(), merge.source());
      return rows(
          "MERGE",
          StatementKind.MERGE,
          sides,
          expressions("JOIN conditions", sides.both()).condition(merge.on(), "JOIN/ON"),
          actions(sides, merge.cases()));
    }
    return alter((Command.AlterTable) command);
  }

  private Sides sides(Command.Target target, @Nullable SqlNode source) {
    TableNames.Found table = names.target(target.table());
    FromBinder.Bound scanned =
        sources.scan(
            table, target.alias() == null ? table.ref().name().name() : target.alias().getSimple());
    return new Sides(table, scanned, source == null ? null : sources.bind(source, Scope.EMPTY));
  }

  private ExpressionBinder expressions(String clause, FromBinder.Bound visible) {
    return new ExpressionBinder(binding, Clause.of(clause, visible.in(Scope.EMPTY)));
  }

  private static Map<String, Expr> assignments(
      Sides sides, List<Command.Assignment> set, ExpressionBinder expressions) {
    Map<String, Expr> values = new LinkedHashMap<>();
    ExpressionBinder current = expressions;
    for (Command.Assignment assignment : set) {
      TableColumn column = InsertBinder.column(sides.table(), assignment.column());
      if (values.put(column.name(), InsertBinder.value(current, assignment.value(), column))
          != null) {
        throw new GatewayException(
            ErrorCode.SYNTAX_ERROR,
            "multiple assignments to same column \"" + column.name() + "\"");
      }
      if (sides.table().follows(Convention.SEQUENTIAL_ASSIGNMENTS)) {
        Scope updated =
            current
                .clause()
                .scope()
                .replacing(
                    Scope.find(sides.target().columns(), column.name(), false).orElseThrow(),
                    requireNonNull(values.get(column.name())));
        current = new ExpressionBinder(current.binding(), Clause.of("UPDATE", updated));
      }
    }
    return values;
  }

  /** {@code DO NOTHING} becomes a condition on the later cases of its kind. */
  private List<Change.Action> actions(Sides sides, List<Command.MergeCase> cases) {
    List<Change.Action> actions = new ArrayList<>();
    Expr[] notSkipped = {Expr.Literal.TRUE, Expr.Literal.TRUE};
    for (Command.MergeCase when : cases) {
      boolean matched =
          when instanceof Command.MergeNothing nothing
              ? nothing.matched()
              : !(when instanceof Command.MergeInsert);
      ExpressionBinder expressions =
          expressions("MERGE", matched ? sides.both() : requireNonNull(sides.source()));
      Expr own = expressions.condition(when.condition(), "WHEN");
      Expr condition = Conditions.and(notSkipped[matched ? 1 : 0], own);
      if (when instanceof Command.MergeUpdate update) {
        actions.add(
            new Change.Action(
                Change.Verb.UPDATE, condition, assignments(sides, update.set(), expressions)));
      } else if (when instanceof Command.MergeDelete) {
        actions.add(new Change.Action(Change.Verb.DELETE, condition, Map.of()));
      } else if (when instanceof Command.MergeInsert insert) {
        List<TableColumn> columns =
            InsertBinder.targets(sides.table(), insert.columns(), insert.values().size());
        Map<String, Expr> values = new LinkedHashMap<>();
        IntStream.range(0, columns.size())
            .forEach(
                i ->
                    values.put(
                        columns.get(i).name(),
                        InsertBinder.value(expressions, insert.values().get(i), columns.get(i))));
        actions.add(new Change.Action(Change.Verb.INSERT, condition, values));
      } else {
        notSkipped[matched ? 1 : 0] =
            Conditions.and(
                notSkipped[matched ? 1 : 0],
                Conditions.not(binding.calls.call("coalesce", own, Expr.Literal.FALSE)));
      }
    }
    return actions.isEmpty()
        ? List.of(new Change.Action(Change.Verb.DELETE, Expr.Literal.FALSE, Map.of()))
        : actions;
  }

  private BoundStatement rows(
      String command,
      StatementKind kind,
      Sides sides,
      Expr condition,
      List<Change.Action> actions) {
    From.Table target = (From.Table) sides.target().from();
    From source = sides.source() == null ? null : sides.source().from();
    List<Expr> used =
        actions.stream()
            .flatMap(
                action ->
                    Stream.concat(Stream.of(action.condition()), action.values().values().stream()))
            .toList();
    Query reads =
        source == null
            ? Query.Select.of(Layers.unnamed(used), used, target, condition)
            : Layers.over(new From.Join(From.Kind.RIGHT, target, source, condition), used);
    TableName name = sides.table().ref().name();
    return new BoundStatement(
        new Statement.Modify(
            command,
            name,
            new ChangeSql(
                new Change.Rows(target, source, condition, actions), binding.context.timeZone())),
        kind,
        reads,
        List.of(),
        List.of(name));
  }

  private BoundStatement alter(Command.AlterTable alter) {
    if (alter.ifExists() && names.find(alter.table().names, TableVersion.CURRENT).isEmpty()) {
      return skipped("relation \"" + String.join(".", alter.table().names) + "\" does not exist");
    }
    TableNames.Found table = names.target(alter.table());
    Command.Alteration change = alter.change();
    Change.Alter action;
    if (change instanceof Command.AddColumn add) {
      String name = add.column().name().getSimple();
      if (add.ifNotExists() && table.schema().column(name).isPresent()) {
        return skipped("column \"" + name + "\" already exists");
      }
      if (add.column().notNull()) {
        throw Errors.unsupported(
            "a column that is added cannot be NOT NULL, since the table's files have no values for it");
      }
      action =
          new Change.Alter(
              "ADD COLUMN %s %s",
              List.of(unused(table, name)), DefinitionBinder.type(add.column()));
    } else if (change instanceof Command.DropColumn drop) {
      if (drop.ifExists() && table.schema().column(drop.column().getSimple()).isEmpty()) {
        return skipped("column \"" + drop.column().getSimple() + "\" does not exist");
      }
      action =
          new Change.Alter(
              "DROP COLUMN %s", List.of(InsertBinder.column(table, drop.column()).name()), null);
    } else if (change instanceof Command.RenameColumn rename) {
      action =
          new Change.Alter(
              "RENAME COLUMN %s TO %s",
              List.of(
                  InsertBinder.column(table, rename.column()).name(),
                  unused(table, rename.to().getSimple())),
              null);
    } else if (change instanceof Command.RenameTable rename) {
      action = new Change.Alter("RENAME TO %s", List.of(rename.to().getSimple()), null);
    } else if (change instanceof Command.RedefineColumn redefine) {
      action = redefined(table, redefine.column());
    } else if (change instanceof Command.SetColumnType retype) {
      action =
          new Change.Alter(
              "ALTER COLUMN %s SET DATA TYPE %s",
              List.of(InsertBinder.column(table, retype.column()).name()),
              TypeRules.resolve(retype.type()));
    } else {
      action =
          new Change.Alter(
              "ALTER COLUMN %s DROP NOT NULL",
              List.of(InsertBinder.column(table, ((Command.DropNotNull) change).column()).name()),
              null);
    }
    TableName name = table.ref().name();
    return BoundStatement.of(
        new Statement.Modify(
            "ALTER TABLE", name, new ChangeSql(action, binding.context.timeZone())),
        StatementKind.DDL,
        List.of(name));
  }

  private static Change.Alter redefined(TableNames.Found table, Command.ColumnDefinition wanted) {
    TableColumn column = InsertBinder.column(table, wanted.name());
    DataType type = DefinitionBinder.type(wanted);
    if (wanted.notNull() == column.required()) {
      return new Change.Alter("ALTER COLUMN %s SET DATA TYPE %s", List.of(column.name()), type);
    }
    if (wanted.notNull() || !type.equals(column.type())) {
      throw Errors.unsupported(
          "MODIFY COLUMN can change a column's type, or let it be null, one at a time");
    }
    return new Change.Alter("ALTER COLUMN %s DROP NOT NULL", List.of(column.name()), null);
  }

  private static BoundStatement skipped(String why) {
    return BoundStatement.of(
        new Statement.Skip("ALTER TABLE", why + ", skipping"), StatementKind.DDL, List.of());
  }

  private static String unused(TableNames.Found table, String column) {
    DefinitionBinder.requireDistinct(
        Stream.concat(table.schema().columns().stream().map(TableColumn::name), Stream.of(column))
            .toList(),
        table.follows(Convention.CASELESS_COLUMNS));
    return column;
  }
}
