package io.lakegate.sql.render;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.scan.TableScan;
import io.lakegate.sql.render.Dialect.Feature;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.SortKey;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes one statement's queries, in the shape that they were written in. */
final class QueryWriter {
  /** Encloses the index of a gap. No text from a client can hold this character. */
  private static final char GAP = '\0';

  private final Dialect dialect;
  private final ExpressionWriter expressions;
  private final Companions companions;
  private int lastRowsId;

  QueryWriter(Dialect dialect, ZoneId zone) {
    this(dialect, zone, new Refinements(dialect, null));
  }

  QueryWriter(Dialect dialect, ZoneId zone, Refinements refinements) {
    this.dialect = dialect;
    this.companions = refinements.companions;
    this.expressions = new ExpressionWriter(dialect, zone, this::write, refinements);
  }

  ExpressionWriter expressions() {
    return expressions;
  }

  static String gap(int scan) {
    return GAP + Integer.toString(scan) + GAP;
  }

  static EngineSql withGaps(String sql) {
    String[] parts = ExpressionWriter.checked(sql).split(String.valueOf(GAP), -1);
    return new EngineSql(
        IntStream.rangeClosed(0, parts.length / 2).mapToObj(i -> parts[2 * i]).toList(),
        IntStream.range(0, parts.length / 2)
            .mapToObj(i -> Integer.valueOf(parts[2 * i + 1]))
            .toList());
  }

  String write(Query query) {
    if (query instanceof Query.Select select) {
      return select(select);
    } else if (query instanceof Query.With with) {
      boolean recursive = with.ctes().stream().anyMatch(Query.Cte::recursive);
      if (recursive) {
        dialect.require(Feature.RECURSION);
      }
      String ctes =
          with.ctes().stream()
              .map(companions::widened)
              .map(
                  cte ->
                      "_w"
                          + cte.id()
                          + columnList(cte.query().columns().size())
                          + " AS ("
                          + write(cte.query())
                          + ")")
              .collect(joining(", "));
      return "WITH "
          + (recursive ? "RECURSIVE " : "")
          + ctes
          + (with.body() instanceof Query.With
              ? " (" + write(with.body()) + ")"
              : " " + write(with.body()));
    } else if (query instanceof Query.SetOperation set) {
      return setOperation(set, set.operands());
    }
    Query.Values values = (Query.Values) query;
    return PackedConstants.rows(dialect, values).orElseGet(() -> rowByRow(values));
  }

  private String rowByRow(Query.Values values) {
    String rows =
        values.rows().stream()
            .map(
                row ->
                    (row.size() == 1 && dialect.id() == EngineDialect.TRINO ? "ROW(" : "(")
                        + expressions.list(row)
                        + ")")
            .collect(joining(", "));
    String names =
        IntStream.rangeClosed(1, values.columns().size())
            .mapToObj(i -> "c" + i)
            .collect(joining(", "));
    return "SELECT " + names + " FROM (VALUES " + rows + ") _v(" + names + ")";
  }

  /** A union may be regrouped, which keeps a long one shallow. */
  private String setOperation(Query.SetOperation set, List<Query> operands) {
    if (!set.operator().equals("UNION ALL")) {
      expressions.requireKeys(
          set.columns().stream()
              .<Expr>map(column -> new Expr.Literal(column.type(), null))
              .toList());
      if (set.operator().endsWith("ALL")) {
        dialect.require(Feature.MULTISET_OPERATIONS);
      }
    }
    String separator = ") " + set.operator() + " (";
    if (operands.size() <= 16 || !set.operator().startsWith("UNION")) {
      return operands.stream().map(this::write).collect(joining(separator, "(", ")"));
    }
    int middle = operands.size() / 2;
    return "("
        + setOperation(set, operands.subList(0, middle))
        + separator
        + setOperation(set, operands.subList(middle, operands.size()))
        + ")";
  }

  private static String columnList(int count) {
    return IntStream.rangeClosed(1, Math.max(1, count))
        .mapToObj(TableScan::columnAlias)
        .collect(joining(", ", "(", ")"));
  }

  private String select(Query.Select select) {
    List<Expr> items = select.items();
    if (select.distinct() && !select.order().stream().allMatch(expressions::sortsPlainly)) {
      // DISTINCT only allows sorting by the items themselves.
      String order =
          select.order().stream()
              .map(key -> expressions.sortKey(key, "c" + (items.indexOf(key.value()) + 1)))
              .collect(joining(", "));
      return "SELECT * FROM ("
          + select(select.ordered(List.of(), -1, 0))
          + ") ORDER BY "
          + order
          + dialect.limit(select.limit(), select.offset());
    }
    String from =
        computedKeys(select, rowsOfSets(select, select.from() == null ? "" : from(select.from())));
    StringBuilder sql = new StringBuilder(select.distinct() ? "SELECT DISTINCT " : "SELECT ");
    if (select.distinct()) {
      expressions.requireKeys(items);
    }
    sql.append(
        items.isEmpty()
            ? "1"
            : IntStream.range(0, items.size())
                .mapToObj(i -> expressions.write(items.get(i)) + " AS c" + (i + 1))
                .collect(joining(", ")));
    sql.append(from.isEmpty() ? "" : " FROM " + from);
    sql.append(
        select.where().equals(Expr.Literal.TRUE)
            ? ""
            : " WHERE " + expressions.write(select.where()));
    if (select.grouping() != null) {
      sql.append(groupBy(select, select.grouping()));
    }
    List<String> order =
        select.order().stream()
            .filter(key -> !(key.value() instanceof Expr.Literal))
            .map(key -> sortKey(key, items))
            .toList();
    sql.append(order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order));
    return sql.append(dialect.limit(select.limit(), select.offset())).toString();
  }

  /**
   * Where set-returning functions cannot stand in the select list, their rows are joined in. So are
   * those of a series that stands alone, which then streams.
   */
  private String rowsOfSets(Query.Select select, String from) {
    Set<Expr> sets = new LinkedHashSet<>();
    if (!dialect.has(Feature.SET_IN_SELECT) || isLoneSeries(select)) {
      select.forEachPart(
          part -> {
            if (part instanceof Expr.Unnest) {
              sets.add(part);
            }
          });
    }
    if (sets.isEmpty()) {
      return from;
    }
    if (select.grouping() != null
        || select.expressions().stream()
            .anyMatch(expression -> expression.anyMatch(Expr.Aggregate.class::isInstance))) {
      dialect.require(Feature.SET_IN_SELECT);
    }
    String alias = "_r" + ++lastRowsId;
    String rows =
        dialect.unnest(
            new From.Unnest(
                0, sets.stream().map(set -> ((Expr.Unnest) set).array()).toList(), false),
            expressions::write);
    int slot = 0;
    for (Expr set : sets) {
      expressions.substitute(set, alias + "." + TableScan.columnAlias(++slot));
    }
    return (from.isEmpty() ? "" : from + " CROSS JOIN ")
        + rows
        + " "
        + alias
        + columnList(sets.size());
  }

  /** Trino's grouping sets take nothing but columns, so each computed key is joined in as one. */
  private String computedKeys(Query.Select select, String from) {
    if (dialect.id() != EngineDialect.TRINO
        || select.grouping() == null
        || select.grouping().sets().size() == 1) {
      return from;
    }
    StringBuilder sql = new StringBuilder(from);
    for (Expr key : select.grouping().keys()) {
      if (key instanceof Expr.Literal
          || key.isVolatile()
          || key.anyMatch(Expr.Subquery.class::isInstance)
          || from.isEmpty()) {
        throw dialect.lacks("this key in grouping sets");
      }
      if (!(key instanceof Expr.ColumnRef)) {
        String alias = "_r" + ++lastRowsId;
        sql.append(
            " CROSS JOIN LATERAL (SELECT " + expressions.write(key) + ") " + alias + columnList(1));
        expressions.nameKey(key, alias + "." + TableScan.columnAlias(1));
      }
    }
    return sql.toString();
  }

  private static boolean isLoneSeries(Query.Select select) {
    return select.from() == null
        && select.grouping() == null
        && select.items().size() == 1
        && select.items().get(0) instanceof Expr.Unnest rows
        && Dialect.series(new From.Unnest(0, List.of(rows.array()), false))
            .filter(bounds -> bounds.stream().allMatch(Expr.Literal.class::isInstance))
            .isPresent();
  }

  private String groupBy(Query.Select select, Query.Grouping grouping) {
    expressions.requireKeys(grouping.keys());
    String having =
        grouping.having().equals(Expr.Literal.TRUE)
            ? ""
            : " HAVING " + expressions.write(grouping.having());
    if (grouping.sets().size() > 1) {
      return grouping.sets().stream()
              .map(set -> set.stream().map(expressions::key).collect(joining(", ", "(", ")")))
              .collect(joining(", ", " GROUP BY GROUPING SETS (", ")"))
          + having;
    }
    if (grouping.keys().isEmpty()) {
      boolean implied =
          select.items().stream()
              .anyMatch(
                  item ->
                      item.anyMatch(
                          part ->
                              part instanceof Expr.Aggregate call
                                  && call.modifiers().window() == null));
      return (implied ? "" : " GROUP BY ()") + having;
    }
    return grouping.keys().stream()
            .map(
                key -> {
                  int position = select.items().indexOf(new Expr.GroupKey(key));
                  return position >= 0 && !(key instanceof Expr.ColumnRef)
                      ? String.valueOf(position + 1)
                      : expressions.key(key);
                })
            .collect(joining(", ", " GROUP BY ", ""))
        + having;
  }

  private String sortKey(SortKey key, List<Expr> items) {
    int position = items.indexOf(key.value());
    return position >= 0 && expressions.sortsPlainly(key)
        ? (position + 1) + ExpressionWriter.direction(key)
        : expressions.sortKey(key);
  }

  String from(From written) {
    From from = companions.widened(written);
    if (from instanceof From.Join join) {
      String right =
          join.right() instanceof From.Join ? "(" + from(join.right()) + ")" : from(join.right());
      boolean cross = join.kind() == From.Kind.INNER && join.condition().equals(Expr.Literal.TRUE);
      return from(join.left())
          + (cross
              ? " CROSS JOIN " + right
              : " "
                  + join.kind()
                  + " JOIN "
                  + right
                  + " ON "
                  + expressions.write(join.condition()));
    }
    String alias = " " + ExpressionWriter.alias(((From.Source) from).id());
    if (from instanceof From.Table table) {
      return gap(table.scan()) + alias;
    } else if (from instanceof From.Derived derived) {
      if (derived.lateral()) {
        dialect.require(Feature.LATERAL);
      }
      return (derived.lateral() ? "LATERAL (" : "(")
          + write(derived.query())
          + ")"
          + alias
          + columnList(derived.query().columns().size());
    } else if (from instanceof From.Unnest rows) {
      return dialect.unnest(rows, expressions::write)
          + alias
          + columnList(rows.arrays().size() + (rows.ordinality() ? 1 : 0));
    }
    return "_w" + ((From.CteRef) from).cte() + alias;
  }
}
