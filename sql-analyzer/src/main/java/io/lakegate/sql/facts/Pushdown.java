package io.lakegate.sql.facts;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Window;
import io.lakegate.sql.value.Conversions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Carries conditions down to the tables that they restrict. A condition passes into a subquery only
 * where dropping the rows that fail it early cannot change any row that passes it.
 */
final class Pushdown {
  /** How often one {@code WITH} query is entered with conditions; nested ones would multiply. */
  private static final int MAX_VISITS = 32;

  private final Lineage lineage;
  private final Conversions conversions;
  private final Map<Integer, ScanFilter> filters = new HashMap<>();
  private final Map<Integer, Integer> visits = new HashMap<>();
  private final Set<Expr.Subquery> started = Collections.newSetFromMap(new IdentityHashMap<>());

  Pushdown(Lineage lineage, Conversions conversions) {
    this.lineage = lineage;
    this.conversions = conversions;
  }

  /** A table that the query never reaches needs no rows at all. */
  ScanFilter filter(From.Table table) {
    return filters.getOrDefault(table.id(), ScanFilter.NONE);
  }

  void start(Query query) {
    query(query, 0, Knowledge.NONE);
  }

  /** The source is the one under whose id the knowledge refers to this query's columns. */
  private void query(Query query, int source, Knowledge known) {
    if (query instanceof Query.With with) {
      query(with.body(), source, known);
    } else if (query instanceof Query.SetOperation set) {
      set.operands().forEach(operand -> query(operand, source, known));
    } else if (query instanceof Query.Values values) {
      values.rows().forEach(row -> row.forEach(this::subqueries));
    } else if (query instanceof Query.Select select) {
      if (select.from() != null) {
        Knowledge rows = inside(select, source, known).and(select.where());
        rows = new CatalogJoins(lineage).withInnerJoins(select.from(), rows);
        if (select.grouping() == null && CatalogJoins.readsCatalogs(select.from())) {
          // Tools fetch a column's default by a subquery, which matters only for these rows.
          Knowledge outer = rows.aboveOuterJoin();
          select.items().forEach(item -> subqueries(item, outer));
        }
        from(select.from(), rows);
      }
      select.expressions().forEach(this::subqueries);
    }
  }

  private void subqueries(Expr expression) {
    subqueries(expression, Knowledge.NONE);
  }

  private void subqueries(Expr expression, Knowledge outer) {
    expression.forEach(
        part -> {
          if (part instanceof Expr.Subquery subquery
              && (started.add(subquery) || !outer.facts().isEmpty())) {
            query(subquery.query(), 0, outer);
          }
        });
  }

  private static Knowledge inside(Query.Select select, int source, Knowledge known) {
    if (select.limit() >= 0
        || select.offset() > 0
        || (select.grouping() != null && select.grouping().sets().size() > 1)) {
      return Knowledge.NONE;
    }
    List<Window> windows = new ArrayList<>();
    select.forEachPart(
        part -> {
          if (part instanceof Expr.Aggregate call && call.modifiers().window() != null) {
            windows.add(call.modifiers().window());
          }
        });
    Map<Expr.ColumnRef, Expr> definitions = new HashMap<>();
    for (int i = 0; i < select.items().size(); i++) {
      Expr item = select.items().get(i);
      if (windows.stream().allMatch(window -> window.partition().contains(item))) {
        definitions.put(new Expr.ColumnRef(source, i + 1, item.type()), item);
      }
    }
    return known.defining(definitions);
  }

  private void from(From from, Knowledge known) {
    if (from instanceof From.Join join) {
      subqueries(join.condition());
      boolean keepsLeft = join.kind() == From.Kind.LEFT || join.kind() == From.Kind.FULL;
      boolean keepsRight = join.kind() == From.Kind.RIGHT || join.kind() == From.Kind.FULL;
      from(join.left(), side(known, join.condition(), keepsLeft, keepsRight));
      from(join.right(), side(known, join.condition(), keepsRight, keepsLeft));
    } else if (from instanceof From.Table table) {
      ScanFilter filter =
          new Pruning(table, new CatalogJoins(lineage).about(table, known), conversions).filter();
      filters.merge(table.id(), filter, (first, second) -> ScanFilter.or(List.of(first, second)));
    } else if (from instanceof From.Derived derived) {
      query(derived.query(), derived.id(), known);
    } else if (from instanceof From.Unnest unnest) {
      unnest.arrays().forEach(this::subqueries);
    } else if (from instanceof From.CteRef reference) {
      cte(reference, known);
    }
  }

  /** The join's own condition restricts a side unless that side's unmatched rows are kept. */
  private static Knowledge side(Knowledge known, Expr condition, boolean kept, boolean nullFilled) {
    Knowledge inherited = nullFilled ? known.aboveOuterJoin() : known;
    return kept ? inherited : inherited.and(condition);
  }

  private void cte(From.CteRef reference, Knowledge known) {
    Query.Cte cte = lineage.cte(reference);
    int last = cte.recursive() ? 1 : MAX_VISITS;
    int visit = visits.merge(cte.id(), 1, Integer::sum);
    if (visit <= last) {
      query(cte.query(), reference.id(), visit == last ? Knowledge.NONE : known);
    }
  }
}
