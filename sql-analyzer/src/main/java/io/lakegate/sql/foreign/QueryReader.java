package io.lakegate.sql.foreign;

import io.lakegate.sql.foreign.Relation.Output;
import io.lakegate.sql.foreign.lenient.LenientNodes;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;

/** Walks a query's clauses, and leaves each condition with the tables that it restricts. */
final class QueryReader {
  private final SqlReader.Tables tables;
  private final List<Term> arguments;
  private final Statements statements;
  private final List<TableRead> mentions;
  private final WorkLimit effort;

  /** Adds what it reads to the mentions. The arguments stand for question marks. */
  QueryReader(
      SqlReader.Tables tables,
      List<SqlNode> arguments,
      Statements statements,
      List<TableRead> mentions,
      WorkLimit effort) {
    this.tables = tables;
    this.statements = statements;
    this.mentions = mentions;
    this.effort = effort;
    this.arguments = new ArrayList<>();
    this.arguments.addAll(new Expressions(this, new Scope(null), effort).each(arguments));
  }

  Term argument(int index) {
    return index < arguments.size() ? arguments.get(index) : Term.UNKNOWN;
  }

  Relation query(SqlNode node, Scope outer) {
    effort.spend(1000);
    Syntax syntax = SyntaxNode.of(node);
    if (node instanceof SqlWith with) {
      return query(with.body, with(with.withList, outer));
    } else if (node.isA(SqlKind.SET_QUERY)) {
      return SyntaxNode.operands(node).stream()
          .map(branch -> query(branch, outer))
          .reduce(QueryReader::combined)
          .orElseThrow();
    } else if (node.getKind() == SqlKind.EXPLICIT_TABLE) {
      return named(((SqlIdentifier) SyntaxNode.operands(node).get(0)).names, outer);
    } else if (syntax instanceof Syntax.Select select) {
      return select(select, List.of(), outer);
    } else if (syntax instanceof Syntax.Ordered ordered) {
      Relation rows =
          SyntaxNode.of(ordered.query()) instanceof Syntax.Select select
              ? select(select, ordered.order(), outer)
              : query(ordered.query(), outer);
      return ordered.limit() == null && ordered.offset() == null ? rows : rows.sealed();
    }
    return Relation.UNKNOWN;
  }

  private static Scope with(SqlNodeList items, Scope outer) {
    Scope scope = outer;
    for (SqlNode node : items) {
      SqlWithItem item = (SqlWithItem) node;
      String name = item.name.getSimple();
      Scope inside =
          item.recursive.booleanValue()
              ? scope.with(name, new Scope.Cte(List.of(), SqlNodeList.EMPTY, scope))
              : scope;
      List<String> columns =
          item.columnList == null ? List.of() : SqlIdentifier.simpleNames(item.columnList);
      scope = scope.with(name, new Scope.Cte(columns, item.query, inside));
    }
    return scope;
  }

  private static Relation combined(Relation left, Relation right) {
    List<Output> columns = new ArrayList<>(left.columns());
    for (int i = 0; i < Math.min(columns.size(), right.columns().size()); i++) {
      Output own = columns.get(i);
      Term both = Term.call(Term.Call.BRANCHES, own.term(), right.columns().get(i).term());
      columns.set(i, new Output(own.name(), both));
    }
    List<TableRead> mentions = new ArrayList<>(left.mentions());
    mentions.addAll(right.mentions());
    return new Relation("", columns, mentions);
  }

  private Relation select(Syntax.Select select, List<SqlNode> order, Scope outer) {
    Scope scope = new Scope(outer);
    Expressions expressions = new Expressions(this, scope, effort);
    if (select.from() != null) {
      new FromReader(this, scope, expressions).read(select.from());
    }
    select.items().forEach(item -> scope.aliases.addAll(item(item, scope, expressions)));
    List<Output> outputs = List.copyOf(scope.aliases);
    if (select.distinct()) {
      outputs.forEach(output -> output.term().use());
    }
    if (select.where() != null) {
      restrict(scope.mentions(), expressions.read(select.where()));
    }
    if (select.groupBy() != null) {
      select.groupBy().forEach(key -> group(key, outputs, expressions));
    }
    expressions.read(select.having()).use();

    // An outer condition passes a window function only on a column that partitions it.
    List<Output> passing = outputs;
    for (List<Term> keys : expressions.windows) {
      passing = passing.stream().map(output -> onlyIfAmong(output, keys)).toList();
    }
    expressions.each(order).forEach(Term::use);
    for (Syntax.Window window : select.windows().values()) {
      expressions.each(window.partition()).forEach(Term::use);
      expressions.each(window.order()).forEach(Term::use);
    }
    return new Relation("", passing, scope.mentions());
  }

  private static List<Output> item(SqlNode node, Scope scope, Expressions expressions) {
    Syntax syntax = SyntaxNode.of(node);
    if (syntax instanceof Syntax.Star star) {
      return scope.relations.stream()
          .filter(each -> star.of() == null || each.alias().equalsIgnoreCase(name(star.of())))
          .flatMap(relation -> relation.columns().stream())
          .toList();
    } else if (syntax instanceof Syntax.Call call
        && call.simpleName().equals(LenientNodes.EXCEPT)) {
      SqlNode left = call.arguments().get(1);
      List<SqlNode> names =
          SyntaxNode.of(left) instanceof Syntax.Call several ? several.arguments() : List.of(left);
      return item(call.arguments().get(0), scope, expressions).stream()
          .filter(column -> names.stream().noneMatch(n -> name(n).equalsIgnoreCase(column.name())))
          .toList();
    }
    return List.of(
        syntax instanceof Syntax.Alias alias
            ? new Output(alias.name(), expressions.read(alias.operand()))
            : new Output(name(node), expressions.read(node)));
  }

  /** The last part of a name; empty for anything else. */
  private static String name(SqlNode node) {
    return node instanceof SqlIdentifier name ? name.names.get(name.names.size() - 1) : "";
  }

  private static void group(SqlNode key, List<Output> outputs, Expressions expressions) {
    int position =
        SyntaxNode.of(key) instanceof Syntax.Numeral number
                && number.digits().matches("[1-9]\\d{0,3}")
            ? Integer.parseInt(number.digits()) - 1
            : outputs.size();
    Term term = position < outputs.size() ? outputs.get(position).term() : expressions.read(key);
    term.use();
    term.columns().forEach(each -> each.mention().grouped.add(each.column().id()));
  }

  private static Output onlyIfAmong(Output output, List<Term> keys) {
    return output.term() instanceof Term.Stored && keys.contains(output.term())
        ? output
        : new Output(output.name(), Term.opaque(List.of(output.term())));
  }

  /** Notes a condition that the rows of these tables must meet. */
  void restrict(List<TableRead> restricted, Term condition) {
    if (condition instanceof Term.Call and && and.name().equals("and")) {
      and.arguments().forEach(term -> restrict(restricted, term));
      return;
    }
    List<Term.Stored> columns = condition.columns();
    boolean joins =
        condition instanceof Term.Call call
            && call.name().equals("=")
            && call.arguments().stream().noneMatch(side -> side.columns().isEmpty())
            && columns.stream().map(Term.Stored::mention).distinct().count() > 1;
    for (Term.Stored each : columns) {
      (joins ? each.mention().joined : each.mention().filtered).add(each.column().id());
    }
    condition.use();
    effort.spend(restricted.size());
    restricted.forEach(
        each -> each.conditions.add(new TableRead.Condition(condition, each.nullFilled)));
  }

  /** What a name in {@code FROM} stands for. */
  Relation named(List<String> path, Scope scope) {
    String name = path.get(path.size() - 1);
    Optional<Scope.Cte> cte = path.size() == 1 ? scope.cte(name) : Optional.empty();
    if (cte.isPresent()) {
      return query(cte.get().body(), cte.get().scope()).named(name, cte.get().columns());
    }
    effort.spend(10_000);
    SqlReader.Source source = tables.find(path).orElse(null);
    if (source instanceof SqlReader.Table table) {
      TableRead mention = new TableRead(table.name(), table.schema());
      mentions.add(mention);
      return Relation.of(mention).named(name, List.of());
    }
    return source instanceof SqlReader.View view
        ? inside(view).named(name, view.columns())
        : Relation.UNKNOWN.named(name, List.of());
  }

  /** A view that cannot be read costs only its own tables. */
  private Relation inside(SqlReader.View view) {
    effort.spend(view.sql().length());
    List<Statements.Parsed> parsed;
    try {
      parsed = statements.parse(view.sql(), null, view.dialect());
    } catch (UnreadableSql e) {
      return Relation.UNKNOWN;
    }
    return parsed.size() != 1
        ? Relation.UNKNOWN
        : new QueryReader(view.tables(), List.of(), statements, mentions, effort)
            .query(parsed.get(0).query(), new Scope(null));
  }
}
