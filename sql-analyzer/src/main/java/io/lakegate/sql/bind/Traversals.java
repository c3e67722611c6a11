package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Adds the columns of {@code SEARCH} and {@code CYCLE} to both terms of a recursive query. */
final class Traversals {
  private final Binding binding;
  private final Query.Cte cte;
  private final List<Column> columns;
  private final From.Derived seed;
  private final Query.Select step;
  private final int earlier;
  private final List<Expr> seedItems;
  private final List<Expr> stepItems;
  private Expr goesOn;

  /** The columns have the names by which the query is known. */
  Traversals(Binding binding, Query.Cte cte, List<Column> columns) {
    if (!cte.recursive()) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "WITH query is not recursive");
    }
    List<Query> terms = ((Query.SetOperation) cte.query()).operands();
    if (!(terms.get(1) instanceof Query.Select select)
        || select.from() == null
        || select.grouping() != null) {
      throw notPlain();
    }
    this.binding = binding;
    this.cte = cte;
    this.columns = new ArrayList<>(columns);
    this.seed = new From.Derived(binding.newId(), terms.get(0), false);
    this.step = select;
    this.earlier =
        select.from().sources().stream()
            .filter(source -> source instanceof From.CteRef own && own.cte() == cte.id())
            .findFirst()
            .orElseThrow(Traversals::notPlain)
            .id();
    this.seedItems = new ArrayList<>(seed.columnRefs());
    this.stepItems = new ArrayList<>(select.items());
    this.goesOn = select.where();
  }

  private static GatewayException notPlain() {
    return Errors.unsupported(
        "with SEARCH or CYCLE, the recursive term must be a SELECT with the query's name in FROM");
  }

  Query.Cte with(Syntax.Traversal traversal, ExpressionBinder constants) {
    if (traversal.search() != null) {
      search(traversal.search());
    }
    if (traversal.cycle() != null) {
      cycle(traversal.cycle(), constants);
    }
    Query next =
        new Query.Select(
            columns, stepItems, step.distinct(), step.from(), goesOn, null, List.of(), -1, 0);
    return new Query.Cte(
        cte.id(),
        new Query.SetOperation(
            columns,
            ((Query.SetOperation) cte.query()).operator(),
            List.of(Layers.over(seed, seedItems), next)),
        true);
  }

  private void search(Syntax.Search search) {
    if (search.depthFirst()) {
      path(search.column(), search.by());
      return;
    }
    RowValues rows = new RowValues(binding);
    BiFunction<Expr, List<Expr>, Expr> level =
        (depth, items) -> {
          List<Expr> fields = new ArrayList<>(pick(items, search.by()));
          fields.add(0, depth);
          return rows.of(fields);
        };
    add(
        search.column(),
        level.apply(new Expr.Literal(DataType.BIGINT, 0L), seedItems),
        before ->
            level.apply(
                binding.calls.call("+", rows.field(before, 0), Expr.Literal.of(1)), stepItems));
  }

  private void cycle(Syntax.Cycle cycle, ExpressionBinder constants) {
    List<Expr> marks =
        cycle.marks().isEmpty()
            ? List.of(Expr.Literal.TRUE, Expr.Literal.FALSE)
            : constants.bindAll(cycle.marks());
    DataType type = binding.casts.commonType(marks, "CYCLE");
    Expr looped = binding.casts.to(marks.get(0), type);
    Expr fresh = binding.casts.to(marks.get(1), type);
    Expr row = new RowValues(binding).of(pick(stepItems, cycle.by()));
    Expr path = new Expr.ColumnRef(earlier, columns.size() + 2, DataType.array(row.type()));
    Expr seen =
        binding.calls.sql(
            "array_position($1, $2) is not null",
            List.of(binding.rules.matchable(path), binding.rules.matchable(row)),
            null);
    Expr mark =
        add(
            cycle.mark(),
            fresh,
            before -> Conditions.choice(List.of(seen), List.of(looped), fresh));
    path(cycle.path(), cycle.by());
    goesOn = Conditions.and(goesOn, binding.comparisons.compare(Operator.NE, mark, looped));
  }

  private void path(String name, List<String> by) {
    RowValues rows = new RowValues(binding);
    add(
        name,
        binding.calls.call("_array", rows.of(pick(seedItems, by))),
        before -> binding.calls.call("array_append", before, rows.of(pick(stepItems, by))));
  }

  /** Gives the new column of the row that a step starts from. */
  private Expr add(String name, Expr first, UnaryOperator<Expr> next) {
    if (columns.stream().anyMatch(column -> column.name().equals(name))) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "column name \"" + name + "\" is already used in the WITH query");
    }
    columns.add(new Column(name, first.type()));
    Expr before = new Expr.ColumnRef(earlier, columns.size(), first.type());
    seedItems.add(first);
    stepItems.add(next.apply(before));
    return before;
  }

  private List<Expr> pick(List<Expr> items, List<String> names) {
    List<String> known = columns.stream().map(Column::name).toList();
    for (String name : names) {
      if (!known.contains(name)) {
        throw new GatewayException(
            ErrorCode.SYNTAX_ERROR, "column \"" + name + "\" is not in the WITH query's columns");
      }
    }
    return names.stream().map(name -> items.get(known.indexOf(name))).toList();
  }
}
