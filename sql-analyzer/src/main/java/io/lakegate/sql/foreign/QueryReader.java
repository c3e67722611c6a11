package io.lakegate.sql.foreign;

import static io.lakegate.sql.foreign.Node.at;
import static io.lakegate.sql.foreign.Node.skip;

import io.lakegate.sql.foreign.Node.Kind;
import io.lakegate.sql.foreign.Relation.Output;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Walks a query's clauses, and leaves each condition with the tables that it restricts. */
final class QueryReader {
  private static final Set<String> SET_OPERATORS = Set.of("union", "intersect", "except", "minus");
  private static final Set<String> QUANTIFIERS = Set.of("all", "distinct");
  private static final Set<String> BEFORE_BY =
      Set.of("group", "order", "cluster", "distribute", "sort", "connect");
  private static final Set<String> AFTER_QUERY = Set.of("order", "limit", "offset", "fetch");
  private static final Set<String> STAR_OPTIONS = Set.of("exclude", "except");

  final List<TableRead> mentions = new ArrayList<>();
  private final SqlReader.Tables tables;
  private final WorkLimit effort;

  QueryReader(SqlReader.Tables tables, WorkLimit effort) {
    this.tables = tables;
    this.effort = effort;
  }

  static boolean isQuery(List<Node> nodes) {
    Node first = at(nodes, 0);
    if (first.isParentheses()) {
      Node next = at(nodes, 1);
      return (nodes.size() == 1 || next.isAny(SET_OPERATORS) || next.isAny(AFTER_QUERY))
          && isQuery(first.children());
    }
    return first.is("select") || (first.is("with") && isCte(skip(nodes, 1)));
  }

  private static boolean isCte(List<Node> nodes) {
    return at(nodes, 0).is("recursive")
        || (at(nodes, 0).isName() && at(nodes, at(nodes, 1).isParentheses() ? 2 : 1).is("as"));
  }

  /** From where a query begins, as in an {@code INSERT}; empty if none does. */
  static List<Node> embedded(List<Node> nodes) {
    return skip(nodes, Node.find(nodes, index -> isQuery(skip(nodes, index))));
  }

  Relation query(List<Node> nodes, Scope outer) {
    effort.spend(nodes.size() + 1000L);
    if (at(nodes, 0).is("with")) {
      return with(skip(nodes, 1), outer);
    }
    return Node.split(nodes, index -> isSetOperator(nodes, index)).stream()
        .map(branch -> branch(branch, outer))
        .reduce(QueryReader::combined)
        .orElse(Relation.UNKNOWN);
  }

  private Relation with(List<Node> nodes, Scope outer) {
    boolean recursive = at(nodes, 0).is("recursive");
    List<Node> rest = skip(nodes, recursive ? 1 : 0);
    Scope scope = outer;
    while (isCte(rest)) {
      String name = rest.get(0).text();
      int body = Node.find(rest, "as") + 1;
      Scope inside =
          recursive ? scope.with(name, new Scope.Cte(List.of(), List.of(), scope)) : scope;
      scope =
          scope.with(
              name, new Scope.Cte(at(rest, 1).children(), at(rest, body).children(), inside));
      rest = skip(rest, body + (at(rest, body + 1).is(",") ? 2 : 1));
    }
    return query(embedded(rest), scope);
  }

  /** Spark's {@code * EXCEPT (a)} is not one. */
  private static boolean isSetOperator(List<Node> nodes, int index) {
    return nodes.get(index).isAny(SET_OPERATORS) && !at(nodes, index - 1).is("*");
  }

  private Relation branch(List<Node> nodes, Scope outer) {
    List<Node> own = embedded(nodes);
    if (!at(own, 0).isParentheses()) {
      return own.isEmpty() ? Relation.UNKNOWN : select(clauses(own), outer);
    }
    Relation inner = query(own.get(0).children(), outer);
    return own.size() > 1 ? inner.sealed() : inner;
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

  /** What follows each clause's first keyword. */
  private static Map<String, List<Node>> clauses(List<Node> nodes) {
    Map<String, List<Node>> clauses = new HashMap<>();
    int start = 0;
    for (int i = 1; i <= nodes.size(); i++) {
      if (i == nodes.size() || beginsClause(nodes, i)) {
        clauses.putIfAbsent(nodes.get(start).text(), nodes.subList(start + 1, i));
        start = i;
      }
    }
    return clauses;
  }

  /** Most of these words are not reserved, so what follows them decides. */
  private static boolean beginsClause(List<Node> nodes, int index) {
    Node next = at(nodes, index + 1);
    if (nodes.get(index).kind() != Kind.WORD) {
      return false;
    }
    return switch (nodes.get(index).text()) {
      case "from" -> !at(nodes, index - 1).is("distinct");
      case "where", "having", "qualify" -> true;
      case "limit", "offset" -> next.kind() == Kind.NUMBER || next.is("?") || next.is("all");
      case "fetch" -> next.is("first") || next.is("next");
      case "window" -> at(nodes, index + 2).is("as");
      case "start" -> next.is("with");
      case "with" -> next.is("data") || next.is("no");
      default -> next.is("by") && nodes.get(index).isAny(BEFORE_BY);
    };
  }

  private Relation select(Map<String, List<Node>> clauses, Scope outer) {
    Scope scope = new Scope(outer);
    Expressions expressions = new Expressions(this, scope, effort);
    new FromReader(this, scope, expressions).read(clauses.getOrDefault("from", List.of()));

    List<Node> items = clauses.getOrDefault("select", List.of());
    boolean distinct = at(items, 0).is("distinct");
    items = skip(items, at(items, 0).isAny(QUANTIFIERS) ? 1 : 0);
    boolean top = at(items, 0).is("top") && at(items, 1).kind() == Kind.NUMBER;
    items = skip(items, top ? 2 : 0);
    Node.split(items, ",").forEach(item -> scope.aliases.addAll(item(item, scope, expressions)));
    List<Output> outputs = List.copyOf(scope.aliases);
    if (distinct) {
      outputs.forEach(output -> output.term().use());
    }

    if (clauses.containsKey("where")) {
      restrict(scope.mentions(), expressions.read(clauses.get("where")));
    }
    group(skip(clauses.getOrDefault("group", List.of()), 1), outputs, expressions);
    for (String clause : List.of("having", "qualify", "order", "window")) {
      expressions.opaque(clauses.getOrDefault(clause, List.of())).use();
    }

    List<Node> windowed = new ArrayList<>(items);
    windowed.addAll(clauses.getOrDefault("qualify", List.of()));
    Relation result = new Relation("", pastWindows(outputs, windowed, scope), scope.mentions());
    return top || clauses.containsKey("limit") || clauses.containsKey("fetch")
        ? result.sealed()
        : result;
  }

  private static List<Output> item(List<Node> nodes, Scope scope, Expressions expressions) {
    List<String> path = Node.path(nodes);
    int star = 2 * path.size();
    if (at(nodes, star).is("*") && (star == 0 || at(nodes, star - 1).is("."))) {
      List<Node> left = at(nodes, star + 1).isAny(STAR_OPTIONS) ? skip(nodes, star + 2) : List.of();
      return star(path, at(left, 0).isParentheses() ? left.get(0).children() : left, scope);
    }
    int last = nodes.size() - 1;
    Node before = at(nodes, last - 1);
    boolean aliased =
        at(nodes, last).isName()
            && before.kind() != Kind.SYMBOL
            && !at(nodes, last - 2).is("interval");
    int end = aliased ? last - (before.is("as") ? 1 : 0) : nodes.size();
    String name = aliased || Node.length(path) == nodes.size() ? at(nodes, last).text() : "";
    return List.of(new Output(name, expressions.read(nodes.subList(0, end))));
  }

  private static List<Output> star(List<String> table, List<Node> excluded, Scope scope) {
    return scope.relations.stream()
        .filter(
            each -> table.isEmpty() || each.alias().equalsIgnoreCase(table.get(table.size() - 1)))
        .flatMap(relation -> relation.columns().stream())
        .filter(
            column -> excluded.stream().noneMatch(n -> n.text().equalsIgnoreCase(column.name())))
        .toList();
  }

  private static void group(List<Node> nodes, List<Output> outputs, Expressions expressions) {
    for (List<Node> key : Node.split(nodes, ",")) {
      Node first = at(key, 0);
      boolean numbered = first.kind() == Kind.NUMBER && first.text().matches("[1-9]\\d{0,3}");
      int position = numbered ? Integer.parseInt(first.text()) - 1 : outputs.size();
      Term term = position < outputs.size() ? outputs.get(position).term() : expressions.read(key);
      term.use();
      term.columns().forEach(each -> each.mention().grouped.add(each.column().id()));
    }
  }

  /** An outer condition passes a window function only on a column that partitions it. */
  private static List<Output> pastWindows(List<Output> outputs, List<Node> nodes, Scope scope) {
    List<Output> passing = outputs;
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      if (node.is("over")) {
        List<Node> window = at(nodes, i + 1).children();
        List<Term> keys =
            Node.split(skip(window.subList(0, Node.find(window, "order")), 2), ",").stream()
                .map(Node::path)
                .filter(path -> !path.isEmpty())
                .map(scope::column)
                .toList();
        passing = passing.stream().map(output -> onlyIfAmong(output, keys)).toList();
      } else if (node.kind() == Kind.GROUP && !isQuery(node.children())) {
        passing = pastWindows(passing, node.children(), scope);
      }
    }
    return passing;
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
    Optional<TableRead> mention =
        tables.find(path).map(table -> new TableRead(table.name(), table.schema()));
    mention.ifPresent(mentions::add);
    return mention.map(Relation::of).orElse(Relation.UNKNOWN).named(name, List.of());
  }
}
