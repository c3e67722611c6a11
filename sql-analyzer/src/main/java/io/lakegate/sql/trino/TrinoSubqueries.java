package io.lakegate.sql.trino;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.Comparisons;
import io.lakegate.sql.bind.Conditions;
import io.lakegate.sql.bind.ExpressionBinder;
import io.lakegate.sql.bind.Layers;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Operators;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import io.lakegate.sql.trino.function.TrinoCalls;
import io.lakegate.sql.trino.type.Operations;
import io.lakegate.sql.trino.type.TrinoCasts;
import io.lakegate.sql.trino.type.TrinoComparisons;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;

/**
 * Binds the queries that stand for a value, or that one is compared with. Several columns are a
 * row.
 */
record TrinoSubqueries(Binding binding, ExpressionBinder expressions) {
  /** Marks the lookup of a row. Its value is whether the row that was found has no null. */
  private static final List<Column> LOOKUP = List.of(new Column("$complete", DataType.BOOLEAN));

  /** Trino makes a join of a lookup that a filter requires, and there null fields match nothing. */
  static Expr asFilter(Expr condition) {
    return Conditions.and(condition.conjuncts().stream().map(TrinoSubqueries::joined).toList());
  }

  private static Expr joined(Expr term) {
    return term instanceof Expr.Exists exists
            && exists.query() instanceof Query.Select lookup
            && LOOKUP.equals(lookup.columns())
        ? new Expr.Exists(
            Query.Select.of(
                LOOKUP,
                lookup.items(),
                lookup.from(),
                Conditions.and(lookup.where(), lookup.items().get(0))))
        : term;
  }

  Expr scalar(SqlNode node) {
    Query query = expressions.subquery(node);
    if (query.columns().size() > 1) {
      From.Derived rows = new From.Derived(binding.newId(), query, false);
      query = Layers.over(rows, List.of(value(rows)));
    }
    return new Expr.Scalar(query, query.columns().get(0).type());
  }

  private Expr value(From.Derived rows) {
    List<Expr> columns = rows.columnRefs();
    return columns.size() == 1
        ? columns.get(0)
        : new Operations(binding)
            .row(columns, TrinoTypes.row(columns.stream().map(Expr::type).toList()));
  }

  /**
   * {@code ALL} is {@code NOT ANY} of the opposite comparison. Here Trino takes NaN to equal
   * itself.
   */
  Expr quantified(Syntax.Quantified quantified) {
    Expr left = expressions.bind(quantified.left());
    Query query = expressions.subquery(quantified.right());
    From.Derived rows = new From.Derived(binding.newId(), query, false);
    Operator written = requireNonNull(Comparisons.operator(quantified.symbol()));
    Operator operator = quantified.all() ? Operators.negated(written) : written;
    Expr right = value(rows);
    DataType type =
        new TrinoRules(binding).commonType(List.of(left, right), "a comparison with a subquery");
    Expr any;
    if (operator == Operator.EQ
        && type.is(TypeKind.STRUCT)
        && !left.isVolatile()
        && !Operations.writtenFields(left).isEmpty()) {
      any = listed(left, right, rows);
    } else if (!type.fields().isEmpty()
        || (operator != Operator.EQ && (type.kind().isFloat() || type.kind().isJson()))) {
      throw Errors.unsupported(
          "this comparison of "
              + TrinoTypes.name(type)
              + " with a subquery's rows is not supported");
    } else {
      TrinoCasts casts = new TrinoCasts(binding);
      List<Expr> sides =
          new TrinoComparisons(binding)
              .comparable(List.of(casts.coerced(left, type), casts.coerced(right, type)));
      any =
          new Expr.Any(
              sides.subList(0, 1),
              operator,
              sides.get(1).equals(right) ? query : Layers.over(rows, sides.subList(1, 2)));
    }
    if (operator == Operator.NE && (left.isNullConstant() || !(left instanceof Expr.Literal))) {
      any = Conditions.or(any, varies(quantified.right(), type));
    }
    return quantified.all() ? Conditions.not(any) : any;
  }

  /** To Trino even a null differs from one of two unequal values. */
  private Expr varies(SqlNode node, DataType type) {
    From.Derived rows = new From.Derived(binding.newId(), expressions.subquery(node), false);
    Expr value = new TrinoCasts(binding).coerced(value(rows), type);
    TrinoCalls calls = new TrinoCalls(binding);
    Expr same =
        new TrinoComparisons(binding).same(calls.call("min", value), calls.call("max", value));
    return new Expr.Scalar(
        new Query.Select(
            List.of(new Column("", DataType.BOOLEAN)),
            List.of(Conditions.not(same)),
            false,
            rows,
            Expr.Literal.TRUE,
            new Query.Grouping(List.of(List.of()), Expr.Literal.TRUE),
            List.of(),
            -1,
            0),
        DataType.BOOLEAN);
  }

  /**
   * Trino looks a row up in a set, where a null field is a value like any other. A correlated
   * subquery it joins.
   */
  private Expr listed(Expr row, Expr other, From.Derived rows) {
    List<Expr> left = Operations.writtenFields(row);
    List<Expr> right = Operations.writtenFields(other);
    if (right.isEmpty()
        || row.anyMatch(part -> part instanceof Expr.Aggregate || part instanceof Expr.GroupKey)) {
      throw Errors.unsupported("this comparison of a row with a subquery's rows is not supported");
    }
    Expr same =
        Conditions.and(
            IntStream.range(0, left.size())
                .mapToObj(i -> new TrinoComparisons(binding).same(left.get(i), right.get(i)))
                .toList());
    Expr complete =
        Conditions.and(right.stream().map(Conditions::isNull).map(Conditions::not).toList());
    Expr lookup = new Expr.Exists(Query.Select.of(LOOKUP, List.of(complete), rows, same));
    return Trees.outerReferences(rows.query()).isEmpty() ? lookup : joined(lookup);
  }
}
