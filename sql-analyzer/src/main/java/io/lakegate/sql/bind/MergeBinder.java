package io.lakegate.sql.bind;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.ChangeSteps.Verb;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.render.EmbeddedOnly;
import io.lakegate.sql.tree.Change;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds {@code MERGE} to one pass over the source, joined to the target. */
final class MergeBinder {
  private final Binding binding;
  private final Command.Merge merge;
  private final Matches rows;
  private final Assignments assignments;
  private final Scope sourceAlone;
  private final From source;
  private final List<When> cases = new ArrayList<>();

  /** The verb is null for {@code DO NOTHING}. */
  private record When(
      boolean matched, Expr condition, @Nullable Verb verb, Map<TableColumn, Expr> values) {}

  MergeBinder(
      Binding binding, Command.Merge merge, Matches rows, FromBinder.Bound source, Scope outer) {
    this.binding = binding;
    this.merge = merge;
    this.rows = rows;
    this.assignments = new Assignments(binding, rows.table().found(), rows.old());
    this.sourceAlone = source.in(outer);
    this.source = source.from();
  }

  BoundChange bind(List<SqlNode> returned) {
    ChangedTable table = rows.table();
    Expr on =
        new ExpressionBinder(binding, Clause.of("JOIN conditions", rows.scope()))
            .condition(merge.on(), "JOIN/ON");
    Set<Boolean> closed = new HashSet<>();
    for (Command.MergeCase syntax : merge.cases()) {
      When when = when(syntax);
      if (closed.contains(when.matched())) {
        throw new GatewayException(
            ErrorCode.SYNTAX_ERROR,
            "unreachable WHEN clause specified after unconditional WHEN clause");
      } else if (syntax.condition() == null) {
        closed.add(when.matched());
      }
      cases.add(when);
    }
    Returning returning = Returning.bind(binding, returned, table, rows.old(), rows.scope());
    Expr none = new Expr.Literal(DataType.INTEGER, null);
    Expr action =
        pick(when -> when.verb() == null ? none : Expr.Literal.of(when.verb().code()), none);
    Map<Integer, Expr> values = new LinkedHashMap<>(returning.needs());
    values.putAll(rows.located(has(Verb.UPDATE)));
    values.put(ChangeSteps.ACTION, action);
    From from =
        assignments.joined(
            new From.Join(
                has(Verb.INSERT) ? From.Kind.LEFT : From.Kind.INNER, source, rows.scan(), on));
    Expr acts = Conditions.not(Conditions.isNull(action));
    boolean writes = has(Verb.INSERT) || has(Verb.UPDATE);
    if (writes) {
      table.requireServable();
      for (int i = 0; i < rows.old().size(); i++) {
        TableColumn column = table.columns().get(i);
        Expr old = rows.old().get(i);
        values.put(column.id(), pick(when -> when.values().getOrDefault(column, old), old));
      }
    }
    return new BoundChange(
        table.name(),
        new ChangeSteps<>(
            Verb.MERGE,
            writes
                ? table.newRows(values, rows.old(), assignments.assigned(), from, acts)
                : ChangedTable.step(values, from, acts),
            new ChangeSteps.Target(rows.scan().scan(), true, ScanFilter.ALL),
            null,
            table.keys().stream()
                .filter(key -> has(Verb.INSERT) || table.moves(key, assignments.assigned()))
                .map(table::sql)
                .toList(),
            returning.query()),
        assignments.joinsSubqueries()
            ? new EmbeddedOnly("a subquery for several columns")
            : RemoteChange.of(
                binding, new Change.Rows(rows.scan(), source, on, actions()), !returned.isEmpty()));
  }

  private boolean has(Verb verb) {
    return cases.stream().anyMatch(when -> when.verb() == verb);
  }

  private When when(Command.MergeCase syntax) {
    boolean matched =
        syntax instanceof Command.MergeNothing nothing
            ? nothing.matched()
            : !(syntax instanceof Command.MergeInsert);
    ExpressionBinder expressions =
        new ExpressionBinder(binding, Clause.of("MERGE", matched ? rows.scope() : sourceAlone));
    Expr condition = expressions.condition(syntax.condition(), "WHEN");
    if (condition.isVolatile()) {
      // It is asked once for each column.
      throw Errors.unsupported("a volatile condition in WHEN is not supported")
          .withHint("Compute it in the source.");
    } else if (syntax instanceof Command.MergeUpdate update) {
      return new When(true, condition, Verb.UPDATE, assignments.bind(update.set(), rows.scope()));
    } else if (syntax instanceof Command.MergeInsert insert) {
      return new When(false, condition, Verb.INSERT, inserted(insert, expressions));
    }
    return new When(
        matched, condition, syntax instanceof Command.MergeDelete ? Verb.DELETE : null, Map.of());
  }

  private Map<TableColumn, Expr> inserted(
      Command.MergeInsert insert, ExpressionBinder expressions) {
    TableNames.Found table = rows.table().found();
    StoredRows stored =
        new StoredRows(binding, table, InsertBinder.overriding(insert.overriding()));
    List<TableColumn> targets =
        InsertBinder.targets(table, insert.columns(), insert.values().size());
    Map<TableColumn, Expr> values = new LinkedHashMap<>();
    for (TableColumn column : table.schema().columns()) {
      int index = targets.indexOf(column);
      values.put(
          column,
          index < 0
              ? stored.defaultOf(column)
              : stored.inserted(expressions, insert.values().get(index), column));
    }
    return values;
  }

  /** The value that the first case to apply gives. No other's condition or value is computed. */
  private Expr pick(Function<When, Expr> value, Expr otherwise) {
    Expr ifMatched = pick(true, value, otherwise);
    return has(Verb.INSERT)
        ? Conditions.choice(
            List.of(rows.isStored()), List.of(ifMatched), pick(false, value, otherwise))
        : ifMatched;
  }

  private Expr pick(boolean matched, Function<When, Expr> value, Expr otherwise) {
    List<When> some = cases.stream().filter(when -> when.matched() == matched).toList();
    List<Expr> results = some.stream().map(value).toList();
    return results.stream().allMatch(otherwise::equals)
        ? otherwise
        : Conditions.choice(some.stream().map(When::condition).toList(), results, otherwise);
  }

  /** For a remote engine, {@code DO NOTHING} becomes a condition on the later cases of its kind. */
  private List<Change.Action> actions() {
    List<Change.Action> actions = new ArrayList<>();
    Expr[] notSkipped = {Expr.Literal.TRUE, Expr.Literal.TRUE};
    for (When when : cases) {
      int kind = when.matched() ? 1 : 0;
      if (when.verb() == null) {
        notSkipped[kind] =
            Conditions.and(
                notSkipped[kind],
                Conditions.not(
                    binding.calls.call("coalesce", when.condition(), Expr.Literal.FALSE)));
      } else {
        actions.add(
            RemoteChange.action(
                Change.Verb.valueOf(when.verb().name()),
                Conditions.and(notSkipped[kind], when.condition()),
                when.values()));
      }
    }
    return actions.isEmpty()
        ? List.of(new Change.Action(Change.Verb.DELETE, Expr.Literal.FALSE, Map.of()))
        : actions;
  }
}
