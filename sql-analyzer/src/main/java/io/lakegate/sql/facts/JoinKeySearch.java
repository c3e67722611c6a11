package io.lakegate.sql.facts;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.table.Restriction;
import io.lakegate.sql.JoinKeys;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Rewriter;
import io.lakegate.sql.tree.Trees;
import io.lakegate.sql.value.Conversions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** Finds a query's {@link JoinKeys}. */
public final class JoinKeySearch {
  /** The search takes the square of the sources' number, and is no more than an optimization. */
  private static final int MAX_SOURCES = 200;

  private final Lineage lineage;
  private final Conversions conversions;
  private final Function<Query, RenderableSql> sql;
  private final IntPredicate wanted;
  private final Map<Integer, Integer> references = new HashMap<>();
  private final List<JoinKeys> found = new ArrayList<>();
  private int sources;
  private int lastId;

  private JoinKeySearch(
      Query root,
      Conversions conversions,
      Function<Query, RenderableSql> sql,
      IntPredicate wanted) {
    this.lineage = new Lineage(root);
    this.conversions = conversions;
    this.sql = sql;
    this.wanted = wanted;
    Trees.walk(
        root,
        new Trees.Visitor() {
          @Override
          public void from(From from) {
            if (from instanceof From.Source source) {
              sources++;
              lastId = Math.max(lastId, source.id());
            }
            if (from instanceof From.CteRef reference) {
              references.merge(reference.cte(), 1, Integer::sum);
            }
          }
        });
  }

  /** Those of the scans whose indexes pass the test. */
  public static List<JoinKeys> in(
      Query root, Conversions conversions, Function<Query, RenderableSql> sql, IntPredicate scans) {
    JoinKeySearch search = new JoinKeySearch(root, conversions, sql, scans);
    if (search.sources <= MAX_SOURCES) {
      search.query(root, List.of());
    }
    return List.copyOf(search.found);
  }

  /**
   * The query's rows matter only for those rows of the queries around it that meet the conditions.
   */
  private void query(Query query, List<Expr> outer) {
    if (query instanceof Query.With with) {
      with.ctes().forEach(cte -> query(cte.query(), List.of()));
      query(with.body(), outer);
    } else if (query instanceof Query.SetOperation set) {
      set.operands().forEach(operand -> query(operand, outer));
    } else if (query instanceof Query.Select select) {
      List<Expr> known = new ArrayList<>(outer);
      known.addAll(select.where().conjuncts());
      List<Expr> met = select.from() == null ? known : join(select.from(), known);
      // A subquery must not be narrowed by what it finds itself.
      List<Expr> plain =
          met.stream().filter(each -> !each.anyMatch(Expr.Subquery.class::isInstance)).toList();
      select.forEachPart(
          part -> {
            if (part instanceof Expr.Subquery subquery) {
              query(subquery.query(), select.grouping() == null ? plain : List.of());
            }
          });
    }
  }

  /** Returns what the joined rows that matter meet. */
  private List<Expr> join(From from, List<Expr> known) {
    JoinBlock block = JoinBlock.of(from, known);
    KeyQueries queries = new KeyQueries(lineage, () -> ++lastId, block.conditions());
    for (From.Source member : block.members()) {
      for (Expr key : queries.keysOf(member.id())) {
        trace(key, member, (table, own) -> add(table, own, queries, key));
      }
      if (member instanceof From.Derived derived) {
        query(derived.query(), List.of());
      }
    }
    block.optional().forEach(side -> join(side.from(), block.within(side)));
    return block.conditions();
  }

  private void add(From.Table table, Expr own, KeyQueries queries, Expr key) {
    int fieldId = requireNonNull(KeyFilters.columnOf(own)).slot();
    Restriction restriction = table.schema().restriction();
    // Bounds and partition values are of stored values, and say nothing about masked ones.
    if (!wanted.test(table.scan())
        || (restriction != null && restriction.masks().containsKey(fieldId))) {
      return;
    }
    for (Query values : queries.valuesOf(key)) {
      found.add(
          new JoinKeys(
              table.scan(),
              fieldId,
              scansOf(values),
              queries.isFiltered(values),
              sql.apply(values),
              new KeyFilters(table, own, conversions)));
    }
  }

  private static Set<Integer> scansOf(Query query) {
    Set<Integer> scans = new HashSet<>();
    Trees.walk(
        query,
        new Trees.Visitor() {
          @Override
          public void from(From from) {
            if (from instanceof From.Table table) {
              scans.add(table.scan());
            }
          }
        });
    return scans;
  }

  /**
   * Follows a source's value to the tables that it comes from, wherever leaving out their rows of
   * one value changes only the source's rows of that value, or of null.
   */
  private void trace(Expr key, From.Source source, BiConsumer<From.Table, Expr> tables) {
    Expr.ColumnRef column = KeyFilters.columnOf(key);
    if (column == null || column.source() != source.id() || lineage.single(source.id()) == null) {
      return;
    }
    if (source instanceof From.Table table) {
      tables.accept(table, KeyFilters.bare(key));
    } else if (source instanceof From.Derived derived) {
      trace(key, column, derived.query(), tables);
    } else if (source instanceof From.CteRef reference
        && references.getOrDefault(reference.cte(), 0) == 1
        && !lineage.cte(reference).recursive()) {
      trace(key, column, lineage.cte(reference).query(), tables);
    }
  }

  private void trace(
      Expr key, Expr.ColumnRef column, Query query, BiConsumer<From.Table, Expr> tables) {
    if (query instanceof Query.With with) {
      trace(key, column, with.body(), tables);
    } else if (query instanceof Query.SetOperation set) {
      set.operands().forEach(operand -> trace(key, column, operand, tables));
    } else if (query instanceof Query.Select select && select.from() != null) {
      Expr item = select.items().get(column.slot() - 1);
      if (keepsApart(select, item)) {
        Expr value = item instanceof Expr.GroupKey grouped ? grouped.key() : item;
        Expr inner = new Rewriter(part -> part.equals(column) ? value : null).of(key);
        select.from().sources().forEach(source -> trace(inner, source, tables));
      }
    }
  }

  /** Whether rows with different values of the item have no effect on each other. */
  private static boolean keepsApart(Query.Select select, Expr item) {
    boolean[] apart = {select.limit() < 0 && select.offset() == 0};
    select.forEachPart(
        part -> {
          if (part instanceof Expr.Aggregate call && call.modifiers().window() != null) {
            apart[0] &= call.modifiers().window().partition().contains(item);
          }
        });
    Query.Grouping grouping = select.grouping();
    return apart[0]
        && (grouping == null || (grouping.sets().size() == 1 && item instanceof Expr.GroupKey));
  }
}
