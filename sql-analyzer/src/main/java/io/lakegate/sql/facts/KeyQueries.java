package io.lakegate.sql.facts;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.Column;
import io.lakegate.sql.Latitude;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Makes queries for the values that a join key can have in rows which meet some conditions. */
final class KeyQueries {
  /** How many further tables a snowflake's filter may lie beyond its dimension. */
  private static final int MAX_DEPTH = 3;

  private final Lineage lineage;
  private final IntSupplier newIds;
  private final List<Expr> conditions = new ArrayList<>();
  private final Map<Integer, From.Source> subqueries = new HashMap<>();

  /** For each value that is one source's alone, those that equal it. */
  private final Map<Expr, Set<Expr>> equals = new LinkedHashMap<>();

  KeyQueries(Lineage lineage, IntSupplier newIds, List<Expr> known) {
    this.lineage = lineage;
    this.newIds = newIds;
    known.forEach(this::add);
  }

  /** A subquery that must have a matching row counts as joined. */
  private void add(Expr condition) {
    if (condition instanceof Expr.Exists exists) {
      if (exists.query() instanceof Query.Select select
          && select.from() != null
          && !folds(select)) {
        JoinBlock.of(select.from(), select.where().conjuncts()).conditions().forEach(this::add);
      }
    } else if (condition instanceof Expr.Any any && any.operator() == Operator.EQ) {
      List<Expr> columns = joined(any.query());
      for (int i = 0; i < any.children().size(); i++) {
        equate(any.children().get(i), columns.get(i));
      }
    } else if (condition instanceof Expr.Compare compare && compare.operator() == Operator.EQ) {
      equate(side(compare.left()), side(compare.right()));
    }
    conditions.add(condition);
  }

  /** Whether it can have a row though none meets its condition. */
  private static boolean folds(Query.Select select) {
    return select.grouping() != null
        || select.expressions().stream()
            .anyMatch(each -> each.anyMatch(Expr.Aggregate.class::isInstance));
  }

  private Expr side(Expr value) {
    return KeyFilters.bare(value) instanceof Expr.Scalar scalar
        ? joined(scalar.query()).get(0)
        : value;
  }

  private List<Expr> joined(Query query) {
    From.Derived source = new From.Derived(newIds.getAsInt(), query, false);
    subqueries.put(source.id(), source);
    return source.columnRefs();
  }

  private void equate(Expr left, Expr right) {
    Expr one = KeyFilters.bare(left);
    Expr other = KeyFilters.bare(right);
    if (KeyFilters.areAlike(one.type(), other.type()) && isKey(one) && isKey(other)) {
      Set<Expr> all = new LinkedHashSet<>(equals.getOrDefault(one, Set.of(one)));
      all.addAll(equals.getOrDefault(other, Set.of(other)));
      all.forEach(value -> equals.put(value, all));
    }
  }

  /**
   * Where such a value equals another, its source has a real row, and not an outer join's nulls.
   */
  private static boolean isKey(Expr value) {
    Set<Integer> sources = JoinBlock.sourcesOf(value);
    return sources.size() == 1 && JoinBlock.isNullWithout(value, sources) && isLocal(value);
  }

  private static boolean isLocal(Expr value) {
    return !value.isVolatile()
        && !value.anyMatch(
            part ->
                part instanceof Expr.Subquery
                    || part instanceof Expr.Aggregate
                    || part instanceof Expr.GroupKey);
  }

  private static int sourceOf(Expr key) {
    return JoinBlock.sourcesOf(key).iterator().next();
  }

  /** The values of a source that are joined on. */
  List<Expr> keysOf(int source) {
    return equals.keySet().stream().filter(key -> sourceOf(key) == source).toList();
  }

  /** Each gives at least the key's values. One with more conditions comes before one with fewer. */
  List<Query> valuesOf(Expr key) {
    Set<Query> queries = new LinkedHashSet<>();
    for (Expr other : requireNonNull(equals.get(key))) {
      if (sourceOf(other) != sourceOf(key)) {
        for (int depth : new int[] {MAX_DEPTH, 0}) {
          Set<Integer> used = new HashSet<>(List.of(sourceOf(key), sourceOf(other)));
          Query.Select rows = rows(other, depth, used);
          if (rows != null) {
            standingAlone(distinct(rows)).ifPresent(queries::add);
          }
        }
      }
    }
    return List.copyOf(queries);
  }

  private static Query.Select distinct(Query.Select rows) {
    List<Expr> terms = new ArrayList<>(rows.where().conjuncts());
    terms.remove(Expr.Literal.TRUE);
    terms.add(new Expr.Not(new Expr.IsNull(rows.items().get(0))));
    return new Query.Select(
        rows.columns(), rows.items(), true, rows.from(), all(terms), null, List.of(), -1, 0);
  }

  /** Further tables come in as semi-joins, which cannot multiply the rows. */
  private Query.@Nullable Select rows(Expr key, int depth, Set<Integer> used) {
    int id = sourceOf(key);
    From.Source source = subqueries.containsKey(id) ? subqueries.get(id) : lineage.single(id);
    if (source == null) {
      return null;
    }
    List<Expr> terms = new ArrayList<>(onlyOn(all(conditions), id).conjuncts());
    terms.remove(Expr.Literal.TRUE);
    for (Expr own : depth == 0 ? List.<Expr>of() : keysOf(id)) {
      for (Expr other : own.equals(key) ? Set.<Expr>of() : requireNonNull(equals.get(own))) {
        Query.Select further = used.add(sourceOf(other)) ? rows(other, depth - 1, used) : null;
        if (further != null && isFiltered(further)) {
          terms.add(new Expr.Any(List.of(own), Operator.EQ, further));
        }
      }
    }
    return Query.Select.of(
        List.of(new Column("key", key.type())), List.of(key), source, all(terms));
  }

  /** What a condition says of one source alone. */
  private static Expr onlyOn(Expr condition, int source) {
    if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      List<Expr> terms = condition.children().stream().map(term -> onlyOn(term, source)).toList();
      if (condition instanceof Expr.Or) {
        return terms.contains(Expr.Literal.TRUE) ? Expr.Literal.TRUE : new Expr.Or(terms);
      }
      return all(terms.stream().filter(term -> !term.equals(Expr.Literal.TRUE)).toList());
    }
    return isLocal(condition) && JoinBlock.sourcesOf(condition).equals(Set.of(source))
        ? condition
        : Expr.Literal.TRUE;
  }

  private static Expr all(List<Expr> terms) {
    return terms.isEmpty()
        ? Expr.Literal.TRUE
        : terms.size() == 1 ? terms.get(0) : new Expr.And(List.copyOf(terms));
  }

  /** Whether it asks for more than that values are there. */
  boolean isFiltered(Query query) {
    boolean[] found = {false};
    Trees.Visitor conditional =
        new Trees.Visitor() {
          @Override
          public void query(Query part) {
            found[0] |=
                part instanceof Query.Select select
                    && (select.grouping() != null
                        || !select.where().conjuncts().stream().allMatch(KeyQueries::isTrivial));
          }

          @Override
          public void from(From from) {
            found[0] |= from instanceof From.Join;
          }
        };
    Trees.walk(standingAlone(query).orElse(query), conditional);
    return found[0];
  }

  private static boolean isTrivial(Expr condition) {
    return condition.equals(Expr.Literal.TRUE)
        || (condition instanceof Expr.Not not && not.operand() instanceof Expr.IsNull);
  }

  /**
   * With the {@code WITH} queries that it needs. Empty if it depends on a query around it, or if a
   * second run could give other rows.
   */
  private Optional<Query> standingAlone(Query query) {
    Map<Integer, Query.Cte> needed = new LinkedHashMap<>();
    collect(query, new HashSet<>(), needed);
    Query whole = needed.isEmpty() ? query : new Query.With(List.copyOf(needed.values()), query);
    Latitude latitude = Latitudes.of(whole);
    return needed.values().stream().noneMatch(Query.Cte::recursive)
            && Trees.outerReferences(whole).isEmpty()
            && latitude.arbitrary() == null
            && latitude.doubt() == null
            && !latitude.rounds()
        ? Optional.of(whole)
        : Optional.empty();
  }

  /** Each comes after those that it reads. */
  private void collect(Query query, Set<Integer> seen, Map<Integer, Query.Cte> needed) {
    Trees.walk(
        query,
        new Trees.Visitor() {
          @Override
          public void query(Query part) {
            if (part instanceof Query.With with) {
              with.ctes().forEach(own -> seen.add(own.id()));
            }
          }

          @Override
          public void from(From from) {
            if (from instanceof From.CteRef reference && seen.add(reference.cte())) {
              Query.Cte cte = lineage.cte(reference);
              collect(cte.query(), seen, needed);
              needed.put(cte.id(), cte);
            }
          }
        });
  }
}
