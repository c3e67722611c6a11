package io.lakegate.sql.facts;

import static java.util.Objects.requireNonNull;

import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.tree.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tree of joins, taken apart. A member's row that is in no joined row which meets the conditions
 * can be left out.
 *
 * @param members the sources that have a row in each joined row that matters
 * @param conditions what each such joined row meets
 * @param optional the sides of outer joins that may have none
 */
record JoinBlock(List<From.Source> members, List<Expr> conditions, List<Side> optional) {
  /**
   * A side that is filled with nulls.
   *
   * @param condition what its rows must meet to be used; null under a full join, which keeps all
   */
  record Side(From from, @Nullable Expr condition) {
    Set<Integer> ids() {
      return from.sources().stream().map(From.Source::id).collect(Collectors.toSet());
    }
  }

  /** An outer join counts as an inner one where a condition refuses the nulls that it fills in. */
  static JoinBlock of(From from, List<Expr> known) {
    JoinBlock block = new JoinBlock(new ArrayList<>(), new ArrayList<>(known), new ArrayList<>());
    block.gather(from);
    for (Side side = block.refused(); side != null; side = block.refused()) {
      block.optional.remove(side);
      block.conditions.addAll(requireNonNull(side.condition()).conjuncts());
      block.gather(side.from());
    }
    return block;
  }

  private void gather(From from) {
    if (!(from instanceof From.Join join)) {
      members.add((From.Source) from);
    } else if (join.kind() == From.Kind.INNER) {
      conditions.addAll(join.condition().conjuncts());
      gather(join.left());
      gather(join.right());
    } else if (join.kind() == From.Kind.FULL) {
      join.optionalSides().forEach(side -> optional.add(new Side(side, null)));
    } else {
      optional.add(new Side(join.optionalSides().get(0), join.condition()));
      gather(join.kind() == From.Kind.LEFT ? join.left() : join.right());
    }
  }

  private @Nullable Side refused() {
    for (Side side : optional) {
      Set<Integer> ids = side.ids();
      if (side.condition() != null
          && conditions.stream().anyMatch(condition -> refusesNulls(condition, ids))) {
        return side;
      }
    }
    return null;
  }

  /**
   * What is known inside an optional side. Leaving out one of its rows can add a row of nulls, so
   * no condition counts that could tell.
   */
  List<Expr> within(Side side) {
    Expr own = side.condition();
    if (own == null) {
      return List.of();
    }
    Set<Integer> filled = new HashSet<>();
    optional.forEach(each -> filled.addAll(each.ids()));
    return Stream.concat(
            conditions.stream()
                .filter(condition -> Collections.disjoint(sourcesOf(condition), filled)),
            own.conjuncts().stream())
        .toList();
  }

  /** The sources that an expression refers to, from inside its subqueries too. */
  static Set<Integer> sourcesOf(Expr expression) {
    Set<Integer> sources = new HashSet<>();
    expression.forEach(
        part -> {
          if (part instanceof Expr.ColumnRef column) {
            sources.add(column.source());
          } else if (part instanceof Expr.Subquery subquery) {
            Trees.outerReferences(subquery.query()).forEach(column -> sources.add(column.source()));
          }
        });
    return sources;
  }

  private static boolean refusesNulls(Expr condition, Set<Integer> sources) {
    if (condition instanceof Expr.And) {
      return condition.children().stream().anyMatch(term -> refusesNulls(term, sources));
    } else if (condition instanceof Expr.Or) {
      return condition.children().stream().allMatch(term -> refusesNulls(term, sources));
    } else if (condition instanceof Expr.Not not && not.operand() instanceof Expr.IsNull test) {
      return isNullWithout(test.operand(), sources);
    }
    return isNullWithout(condition, sources);
  }

  /** Whether the value is surely null where all columns of the sources are. */
  static boolean isNullWithout(Expr value, Set<Integer> sources) {
    if (value instanceof Expr.ColumnRef column) {
      return sources.contains(column.source());
    } else if (value instanceof Expr.In in) {
      return isNullWithout(in.operand(), sources);
    }
    boolean strict =
        value instanceof Expr.Cast
            || value instanceof Expr.Compare
            || value instanceof Expr.Not
            || (value instanceof Expr.Call call && !call.routine().has(Trait.NULL_AWARE));
    return strict && value.children().stream().anyMatch(child -> isNullWithout(child, sources));
  }
}
