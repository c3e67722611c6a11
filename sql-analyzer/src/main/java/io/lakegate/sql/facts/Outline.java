package io.lakegate.sql.facts;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.WireType;
import io.lakegate.sql.Explanation.Step;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;

/**
 * A query's steps, for {@code EXPLAIN}. They hold no expression, so they can show nothing of a mask
 * or a row filter. Without statistics, rows are guessed with PostgreSQL's own default shares.
 */
public final class Outline {
  private static final double EQUAL = 0.005;
  private static final double UNEQUAL = 1.0 / 3;
  private static final double GROUPS = 200;
  private static final double ARRAY_ELEMENTS = 10;

  private final List<TableScan> scans;
  private final Map<Integer, Step> commonTables = new HashMap<>();

  private Outline(List<TableScan> scans) {
    this.scans = scans;
  }

  public static Step of(Query query, List<TableScan> scans) {
    return new Outline(scans).query(query);
  }

  private Step query(Query query) {
    int width = width(query.columns().stream().map(Column::type));
    if (query instanceof Query.Select select) {
      return select(select, width);
    } else if (query instanceof Query.Values values) {
      return leaf("Values Scan", width, values.rows().size());
    } else if (query instanceof Query.SetOperation set) {
      boolean union = set.operator().startsWith("UNION");
      return new Step(
          union ? "Append" : "SetOp",
          -1,
          width,
          rows -> union ? rows.stream().mapToDouble(each -> each).sum() : rows.get(0),
          set.operands().stream().map(this::query).toList());
    }
    Query.With with = (Query.With) query;
    List<Step> inputs = new ArrayList<>();
    for (Query.Cte cte : with.ctes()) {
      inputs.add(query(cte.query()));
      commonTables.put(cte.id(), inputs.get(inputs.size() - 1));
    }
    return beside(query(with.body()), inputs);
  }

  private Step select(Query.Select select, int width) {
    Step step = select.from() == null ? leaf("Result", width, 1) : from(select.from());
    step = filtered(step, share(select.where(), select.from() instanceof From.Join));
    if (select.grouping() != null) {
      int keys = select.grouping().keys().size();
      step =
          over(
              step,
              "Aggregate",
              width,
              rows -> Math.min(Math.max(rows, 1), Math.pow(GROUPS, keys)));
    }
    if (select.distinct()) {
      step =
          over(
              step,
              "Unique",
              width,
              rows -> Math.min(rows, Math.pow(GROUPS, select.items().size())));
    }
    if (!select.order().isEmpty()) {
      step = over(step, "Sort", width, rows -> rows);
    }
    if (select.limit() >= 0 || select.offset() > 0) {
      double limit = select.limit() < 0 ? Double.MAX_VALUE : select.limit();
      step = over(step, "Limit", width, rows -> Math.min(rows - select.offset(), limit));
    }
    List<Step> subqueries = new ArrayList<>();
    select.forEachPart(
        part -> {
          if (part instanceof Expr.Subquery subquery) {
            subqueries.add(query(subquery.query()));
          }
        });
    return beside(
        new Step(step.kind(), step.scan(), width, step.rows(), step.inputs()), subqueries);
  }

  private Step from(From from) {
    if (from instanceof From.Table table && table.scan() < 0) {
      // The rows that one step of a change leaves for the next.
      return leaf("WorkTable Scan", 0, 1);
    } else if (from instanceof From.Table table) {
      int width = width(scans.get(table.scan()).projected().stream().map(TableColumn::type));
      return new Step("Seq Scan", table.scan(), width, rows -> rows.get(0), List.of());
    } else if (from instanceof From.Derived derived) {
      return query(derived.query());
    } else if (from instanceof From.CteRef reference) {
      Step known = commonTables.get(reference.cte());
      return leaf("CTE Scan", known == null ? 0 : known.width(), GROUPS);
    } else if (from instanceof From.Join join) {
      Step left = from(join.left());
      Step right = from(join.right());
      return new Step(
          "Join",
          -1,
          left.width() + right.width(),
          rows -> Math.max(rows.get(0), rows.get(1)),
          List.of(left, right));
    }
    return leaf("Function Scan", 0, ARRAY_ELEMENTS);
  }

  /**
   * Of the rows that meet a condition. That which joins two tables has been counted by the join.
   */
  private static double share(Expr condition, boolean joins) {
    if (condition instanceof Expr.Literal literal) {
      return Boolean.TRUE.equals(literal.value()) ? 1 : 0;
    } else if (condition instanceof Expr.And all) {
      return all.children().stream()
          .mapToDouble(each -> share(each, joins))
          .reduce(1, (a, b) -> a * b);
    } else if (condition instanceof Expr.Or any) {
      return Math.min(1, any.children().stream().mapToDouble(each -> share(each, joins)).sum());
    } else if (condition instanceof Expr.Not not) {
      return 1 - share(not.operand(), false);
    } else if (condition instanceof Expr.In in) {
      return Math.min(1, EQUAL * in.values().size());
    } else if (condition instanceof Expr.Compare compare) {
      return joins
              && compare.left() instanceof Expr.ColumnRef
              && compare.right() instanceof Expr.ColumnRef
          ? 1
          : compare.operator() == ScanFilter.Operator.EQ ? EQUAL : UNEQUAL;
    }
    return condition instanceof Expr.IsNull ? EQUAL : UNEQUAL;
  }

  private static Step filtered(Step step, double share) {
    return new Step(
        step.kind(),
        step.scan(),
        step.width(),
        rows -> share * step.rows().applyAsDouble(rows),
        step.inputs());
  }

  /** Adds the queries that a step uses, and that do not decide its number of rows. */
  private static Step beside(Step main, List<Step> others) {
    return others.isEmpty()
        ? main
        : new Step(
            "Result",
            -1,
            main.width(),
            rows -> rows.get(0),
            Stream.concat(Stream.of(main), others.stream()).toList());
  }

  private static Step over(Step input, String kind, int width, DoubleUnaryOperator rows) {
    return new Step(kind, -1, width, given -> rows.applyAsDouble(given.get(0)), List.of(input));
  }

  private static Step leaf(String kind, int width, double rows) {
    return new Step(kind, -1, width, none -> rows, List.of());
  }

  /** PostgreSQL too takes 32 bytes for a value whose length varies. */
  private static int width(Stream<DataType> types) {
    return types
        .mapToInt(type -> WireType.of(type).length())
        .map(bytes -> bytes < 0 ? 32 : bytes)
        .sum();
  }
}
