package io.lakegate.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies expressions and queries, with some of their parts replaced. */
public final class Rewriter {
  /** Gives what stands for a part, which is then not looked into; or null to keep the part. */
  public interface Replacement {
    @Nullable Expr of(Expr part);
  }

  private final Replacement replacement;
  private final @Nullable Rewriter inSubqueries;

  /** Leaves the queries of subqueries as they are. */
  public Rewriter(Replacement replacement) {
    this.replacement = replacement;
    this.inSubqueries = null;
  }

  /** The second replacement holds inside subqueries, at any depth. */
  public Rewriter(Replacement replacement, Replacement inSubqueries) {
    this.replacement = replacement;
    this.inSubqueries = replacement == inSubqueries ? this : everywhere(inSubqueries);
  }

  public static Rewriter everywhere(Replacement replacement) {
    return new Rewriter(replacement, replacement);
  }

  public List<Expr> all(List<Expr> expressions) {
    return expressions.stream().map(this::of).toList();
  }

  public List<SortKey> order(List<SortKey> keys) {
    return keys.stream().map(key -> key.on(of(key.value()))).toList();
  }

  public Expr of(Expr expression) {
    Expr other = replacement.of(expression);
    return other == null ? rebuilt(expression) : other;
  }

  private Expr rebuilt(Expr part) {
    if (part instanceof Expr.Subquery subquery) {
      return subquery(subquery);
    } else if (part instanceof Expr.Aggregate call) {
      return new Expr.Aggregate(
          call.routine(), all(call.arguments()), modifiers(call.modifiers()), call.type());
    } else if (part instanceof Expr.Condition condition) {
      return condition(condition);
    } else if (part instanceof Expr.Call call) {
      return new Expr.Call(call.routine(), all(call.children()), call.type());
    } else if (part instanceof Expr.Cast cast) {
      return new Expr.Cast(of(cast.operand()), cast.type());
    } else if (part instanceof Expr.Case choice) {
      return new Expr.Case(all(choice.conditions()), all(choice.results()), of(choice.otherwise()));
    } else if (part instanceof Expr.Unnest rows) {
      return new Expr.Unnest(of(rows.array()));
    } else if (part instanceof Expr.Let let) {
      return new Expr.Let(all(let.values()), let.body());
    } else if (part instanceof Expr.GroupKey key) {
      return new Expr.GroupKey(of(key.key()));
    } else if (part instanceof Expr.Lambda lambda) {
      return new Expr.Lambda(lambda.parameters(), of(lambda.body()));
    } else if (part instanceof Expr.Try attempt) {
      return new Expr.Try(of(attempt.operand()));
    } else if (!part.children().isEmpty()) {
      throw new IllegalArgumentException("cannot rebuild a " + part.getClass());
    }
    return part;
  }

  private Expr condition(Expr.Condition condition) {
    List<Expr> parts = all(condition.children());
    if (condition instanceof Expr.Compare compare) {
      return new Expr.Compare(compare.operator(), parts.get(0), parts.get(1));
    } else if (condition instanceof Expr.In) {
      return new Expr.In(parts.get(0), parts.subList(1, parts.size()));
    } else if (condition instanceof Expr.Not) {
      return new Expr.Not(parts.get(0));
    } else if (condition instanceof Expr.IsNull) {
      return new Expr.IsNull(parts.get(0));
    }
    return condition instanceof Expr.And ? new Expr.And(parts) : new Expr.Or(parts);
  }

  private Expr subquery(Expr.Subquery subquery) {
    Query query = inSubqueries == null ? subquery.query() : inSubqueries.query(subquery.query());
    if (subquery instanceof Expr.Any any) {
      return new Expr.Any(all(any.children()), any.operator(), query);
    }
    return subquery instanceof Expr.Exists
        ? new Expr.Exists(query)
        : new Expr.Scalar(query, subquery.type());
  }

  private Modifiers modifiers(Modifiers modifiers) {
    Window window = modifiers.window();
    return new Modifiers(
        modifiers.distinct(),
        order(modifiers.order()),
        modifiers.filter() == null ? null : of(modifiers.filter()),
        window == null
            ? null
            : new Window(all(window.partition()), order(window.order()), window.frame()));
  }

  public Query query(Query query) {
    if (query instanceof Query.Select select) {
      Query.Grouping grouping = select.grouping();
      return new Query.Select(
          select.columns(),
          all(select.items()),
          select.distinct(),
          select.from() == null ? null : from(select.from()),
          of(select.where()),
          grouping == null
              ? null
              : new Query.Grouping(
                  grouping.sets().stream().map(this::all).toList(), of(grouping.having())),
          order(select.order()),
          select.limit(),
          select.offset());
    } else if (query instanceof Query.SetOperation set) {
      return new Query.SetOperation(
          set.columns(), set.operator(), set.operands().stream().map(this::query).toList());
    } else if (query instanceof Query.With with) {
      return new Query.With(
          with.ctes().stream()
              .map(cte -> new Query.Cte(cte.id(), query(cte.query()), cte.recursive()))
              .toList(),
          query(with.body()));
    }
    return new Query.Values(
        query.columns(), ((Query.Values) query).rows().stream().map(this::all).toList());
  }

  private From from(From from) {
    if (from instanceof From.Join join) {
      return new From.Join(
          join.kind(), from(join.left()), from(join.right()), of(join.condition()));
    } else if (from instanceof From.Derived derived) {
      return new From.Derived(derived.id(), query(derived.query()), derived.lateral());
    }
    return from instanceof From.Unnest rows
        ? new From.Unnest(rows.id(), all(rows.arrays()), rows.ordinality())
        : from;
  }
}
