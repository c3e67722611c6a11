package io.lakegate.sql.render;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Rewriter;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Engines join a subquery in for every row, even where it stands in a branch that the row does not
 * take. This moves what can fail out of the subquery and into the branch, or else hides from the
 * subquery the rows that do not take it.
 */
final class GuardedSubqueries {
  private GuardedSubqueries() {}

  /** A choice whose branches fail only for the rows that take them. Any other part as it is. */
  static Expr of(Expr part) {
    boolean coalesces = part instanceof Expr.Call call && call.is("coalesce");
    if (!(coalesces || part instanceof Expr.Case)
        || !part.anyMatch(Expr.Subquery.class::isInstance)) {
      return part;
    }
    // What the first test needs is computed for every row anyway.
    Expr first = part.children().get(0);
    List<Expr> passed = new ArrayList<>();
    List<Expr> tests = new ArrayList<>();
    if (part instanceof Expr.Case choice) {
      List<Expr> results = new ArrayList<>();
      for (int i = 0; i < choice.conditions().size(); i++) {
        Expr test = choice.conditions().get(i);
        tests.add(new Branch(first, passed, Expr.Literal.TRUE).of(test));
        results.add(new Branch(first, passed, test).of(choice.results().get(i)));
        passed.add(test);
      }
      return new Expr.Case(
          tests, results, new Branch(first, passed, Expr.Literal.TRUE).of(choice.otherwise()));
    }
    for (Expr value : part.children()) {
      tests.add(new Branch(first, passed, Expr.Literal.TRUE).of(value));
      passed.add(new Expr.Not(new Expr.IsNull(value)));
    }
    return new Expr.Call(((Expr.Call) part).routine(), tests, part.type());
  }

  /** It is taken where none of the passed tests holds, and its own does. */
  private record Branch(Expr first, List<Expr> passed, Expr own) {
    Expr of(Expr value) {
      return new Rewriter(
              part -> {
                if (part instanceof Expr.Aggregate || part instanceof Expr.GroupKey) {
                  return part;
                } else if (!(part instanceof Expr.Subquery)) {
                  return null;
                }
                return first.anyMatch(part::equals)
                    ? part
                    : part instanceof Expr.Scalar scalar
                        ? deferred(scalar)
                        : blinded((Expr.Subquery) part);
              })
          .of(value);
    }

    /** The subquery gives its count of rows and what its item is made of, and no more. */
    private Expr deferred(Expr.Scalar scalar) {
      Query.Select select =
          scalar.query() instanceof Query.Select plain
                  && !plain.distinct()
                  && !plain.items().get(0).returnsSet()
              ? plain
              : allOf(scalar.query());
      List<Expr> keys = select.grouping() == null ? List.of() : select.grouping().keys();
      List<Expr> leaves = new ArrayList<>(List.of(new Expr.Literal(DataType.BIGINT, 1L)));
      Rewriter.Replacement number =
          part -> {
            if (!isLeaf(part) && !keys.contains(part)) {
              return null;
            }
            leaves.add(part);
            return new Expr.Variable(leaves.size() - 1, part.type());
          };
      Expr item = new Rewriter(number).of(select.items().get(0));
      boolean single = hasAtMostOneRow(select);
      if (single && !item.anyMatch(GuardedSubqueries::mayFail)) {
        return blinded(scalar);
      }
      Expr row = row(single ? leaves : firsts(leaves));
      Query rows =
          single
              ? giving(select, List.of(row))
              : summary(new From.Derived(0, giving(select, leaves), false), row);
      Expr.Variable found = new Expr.Variable(0, row.type());
      Expr computed =
          new Rewriter(
                  part -> part instanceof Expr.Variable leaf ? field(found, leaf.index()) : null)
              .of(item);
      return new Expr.Let(
          List.of(blinded(new Expr.Scalar(rows, row.type()))), ofOneRow(field(found, 0), computed));
    }

    /** For a row that takes another branch, the columns that decide so are null in the subquery. */
    private Expr blinded(Expr.Subquery subquery) {
      Expr.Literal none = new Expr.Literal(DataType.BOOLEAN, null);
      Expr taken =
          passed.isEmpty()
              ? own
              : new Expr.Case(
                  List.copyOf(passed), passed.stream().<Expr>map(test -> none).toList(), own);
      Expr guard =
          new Rewriter(part -> part instanceof Expr.GroupKey key ? key.key() : null).of(taken);
      Set<Expr.ColumnRef> deciding =
          Trees.outerReferences(new Query.Values(List.of(), List.of(List.of(guard))));
      // Other columns would make the engine run the subquery for more combinations of values.
      if (guard.isVolatile()
          || guard.anyMatch(part -> isLeaf(part) && !(part instanceof Expr.ColumnRef))
          || !Trees.outerReferences(subquery.query()).containsAll(deciding)
          || !mayFail(subquery.query())) {
        return subquery;
      }
      return new Rewriter(
              part -> null,
              part ->
                  deciding.contains(part)
                      ? new Expr.Case(
                          List.of(guard), List.of(part), new Expr.Literal(part.type(), null))
                      : null)
          .of(subquery);
    }
  }

  private static boolean isLeaf(Expr part) {
    return part instanceof Expr.ColumnRef
        || part instanceof Expr.Aggregate
        || part instanceof Expr.GroupKey
        || part instanceof Expr.Subquery
        || part instanceof Expr.Local
        || part instanceof Expr.Unnest;
  }

  private static boolean mayFail(Expr part) {
    return (part instanceof Expr.Call call
            && (call.is("_fail") || call.routine().name().matches("_?(/|%|div.*|mod.*|quotient)")))
        || (part instanceof Expr.Cast cast
            && cast.operand().type().kind().isString()
            && !cast.type().kind().isString());
  }

  private static boolean mayFail(Query query) {
    boolean[] found = {false};
    Trees.walk(
        query,
        new Trees.Visitor() {
          @Override
          public void expression(Expr part) {
            found[0] |= mayFail(part);
          }
        });
    return found[0];
  }

  private static boolean hasAtMostOneRow(Query.Select select) {
    return select.limit() == 0
        || select.limit() == 1
        || select.from() == null
        || (select.grouping() != null && select.grouping().sets().equals(List.of(List.of())));
  }

  private static Query.Select allOf(Query query) {
    From.Derived rows = new From.Derived(0, query, false);
    return Query.Select.of(query.columns(), rows.columnRefs(), rows, Expr.Literal.TRUE);
  }

  private static Query.Select giving(Query.Select select, List<Expr> items) {
    return new Query.Select(
        columns(items),
        items,
        false,
        select.from(),
        select.where(),
        select.grouping(),
        select.order(),
        select.limit(),
        select.offset());
  }

  private static Query summary(From rows, Expr item) {
    Query.Grouping all = new Query.Grouping(List.of(List.of()), Expr.Literal.TRUE);
    List<Expr> items = List.of(item);
    return new Query.Select(
        columns(items), items, false, rows, Expr.Literal.TRUE, all, List.of(), -1, 0);
  }

  /** The count of rows, and then the other values in the first row. */
  private static List<Expr> firsts(List<Expr> values) {
    return IntStream.range(0, values.size())
        .<Expr>mapToObj(
            i ->
                new Expr.Aggregate(
                    routine(i == 0 ? "count(any) int8" : "_first(T) T"),
                    List.of(new Expr.ColumnRef(0, i + 1, values.get(i).type())),
                    Modifiers.NONE,
                    values.get(i).type()))
        .toList();
  }

  private static Expr ofOneRow(Expr count, Expr value) {
    Expr one = new Expr.Literal(DataType.BIGINT, 1L);
    Expr failure =
        new Expr.Call(
            routine("_fail(text, text) unknown"),
            List.of(
                Expr.Literal.of("21000"),
                Expr.Literal.of("more than one row returned by a subquery used as an expression")),
            DataType.UNKNOWN);
    return new Expr.Case(
        List.of(
            new Expr.Compare(Operator.EQ, count, one), new Expr.Compare(Operator.GT, count, one)),
        List.of(value, new Expr.Cast(failure, value.type())),
        new Expr.Literal(value.type(), null));
  }

  private static List<Column> columns(List<Expr> values) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> new Column("f" + (i + 1), values.get(i).type()))
        .toList();
  }

  private static Expr row(List<Expr> values) {
    return new Expr.Call(routine("_record(any...) any"), values, DataType.struct(columns(values)));
  }

  private static Expr field(Expr row, int index) {
    return new Expr.Call(
        routine("_field(any, int4) any"),
        List.of(row, Expr.Literal.of(index + 1)),
        row.type().fields().get(index).type());
  }

  private static Routine routine(String signature) {
    return FunctionTable.POSTGRES.withSignature(signature);
  }
}
