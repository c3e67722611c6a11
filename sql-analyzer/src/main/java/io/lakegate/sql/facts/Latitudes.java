package io.lakegate.sql.facts;

import io.lakegate.sql.Latitude;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.tree.Trees;
import io.lakegate.sql.tree.Window;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a query's {@link Latitude}. */
public final class Latitudes implements Trees.Visitor {
  /** The aggregates and window functions that give the same for rows in any order. */
  private static final Pattern ORDER_BLIND =
      Pattern.compile(
          "(.*[_.])?(count(_if)?|sum|avg|min|max|every|corr|variance|rank|cume_dist|grouping"
              + "|mean|skewness|kurtosis|histogram"
              + "|(bool|bit|bitwise)_(and|or|xor)(_agg)?|(stddev|var|covar|regr|percentile)(_\\w+)?)");

  private final Query outermost;
  private @Nullable String estimate;
  private @Nullable String doubt;
  private boolean rounds;

  private Latitudes(Query outermost) {
    this.outermost = outermost;
  }

  public static Latitude of(Query query) {
    Query body = query;
    while (body instanceof Query.With with) {
      body = with.body();
    }
    Latitudes found = new Latitudes(body);
    Trees.walk(query, found);
    String arbitrary =
        Repeatability.holdsFor(query) ? found.estimate : "it calls a volatile function";
    if (!(body instanceof Query.Select select)) {
      return new Latitude(arbitrary, found.doubt, found.rounds, List.of(), -1, false);
    }
    List<Integer> order =
        select.order().stream().map(key -> select.items().indexOf(key.value())).toList();
    boolean oneRow = select.grouping() != null && select.grouping().keys().isEmpty();
    return new Latitude(
        arbitrary,
        found.doubt,
        found.rounds,
        order,
        oneRow ? -1 : select.limit(),
        select.offset() > 0);
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void query(Query query) {
    if (query != outermost
        && query instanceof Query.Select select
        && (select.limit() >= 0 || select.offset() > 0)) {
      doubt = "a subquery's LIMIT may keep other rows";
    }
  }

  @Override
  public void expression(Expr expression) {
    if (expression instanceof Expr.Aggregate call) {
      String name = call.routine().name();
      if (call.routine().has(Trait.ESTIMATE)) {
        estimate = "it calls a function whose value Trino only estimates";
      }
      Window window = call.modifiers().window();
      boolean byPosition =
          window != null && window.frame() != null && window.frame().unit().equals("ROWS");
      if (byPosition || !ORDER_BLIND.matcher(name).matches()) {
        doubt = "an aggregate or a window function depends on the order of equal or unordered rows";
      }
      rounds |= call.type().kind().isFloat() && !name.endsWith("min") && !name.endsWith("max");
    }
  }
}
