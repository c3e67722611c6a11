package io.lakegate.sql.foreign;

import static io.lakegate.sql.foreign.Node.at;
import static io.lakegate.sql.foreign.Node.skip;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Adds the tables of a {@code FROM} clause to a scope, and applies the conditions of its joins. */
final class FromReader {
  private static final Set<String> JOIN_WORDS =
      Set.of("inner", "left", "right", "full", "outer", "cross", "natural", "semi", "anti", "asof");
  private static final Set<String> NO_ALIAS =
      Set.of("tablesample", "sample", "lateral", "pivot", "unpivot", "match_recognize");
  private static final Set<String> TIME_TRAVEL = Set.of("at", "before", "changes");

  private final QueryReader queries;
  private final Scope scope;
  private final Expressions expressions;

  FromReader(QueryReader queries, Scope scope, Expressions expressions) {
    this.queries = queries;
    this.scope = scope;
    this.expressions = expressions;
  }

  void read(List<Node> nodes) {
    Set<String> kind = Set.of();
    for (List<Node> part :
        Node.split(nodes, i -> at(nodes, i).is(",") || at(nodes, i).is("join"))) {
      Set<String> nextKind = new HashSet<>();
      int end = part.size();
      while (end > 1 && part.get(end - 1).isAny(JOIN_WORDS)) {
        nextKind.add(part.get(--end).text());
      }
      join(part.subList(0, end), kind);
      kind = nextKind;
    }
  }

  private void join(List<Node> nodes, Set<String> kind) {
    List<Relation> left = List.copyOf(scope.relations);
    int on = Node.find(nodes, i -> at(nodes, i).is("on") || at(nodes, i).is("using"));
    table(nodes.subList(0, on));
    List<Relation> right =
        List.copyOf(scope.relations.subList(left.size(), scope.relations.size()));

    boolean keepsLeft = kind.contains("left") || kind.contains("full") || kind.contains("anti");
    boolean keepsRight = kind.contains("right") || kind.contains("full");
    List<TableRead> restricted = new ArrayList<>(keepsLeft ? List.of() : mentions(left));
    restricted.addAll(keepsRight ? List.of() : mentions(right));
    if (at(nodes, on).is("on")) {
      queries.restrict(restricted, expressions.read(skip(nodes, on + 1)));
    } else {
      for (Node name : at(nodes, on + 1).children()) {
        column(left, name)
            .flatMap(own -> column(right, name).map(other -> Term.call("=", own, other)))
            .ifPresent(equality -> queries.restrict(restricted, equality));
      }
    }
    mentions(right).forEach(mention -> mention.nullFilled |= keepsLeft);
    mentions(left).forEach(mention -> mention.nullFilled |= keepsRight);
  }

  private void table(List<Node> all) {
    List<Node> nodes = skip(all, at(all, 0).is("lateral") ? 1 : 0);
    Node first = at(nodes, 0);
    List<String> path = Node.path(nodes);
    List<Node> rest = skip(nodes, Math.max(1, Node.length(path)));
    Relation relation = Relation.UNKNOWN;
    if (first.isParentheses() && QueryReader.isQuery(first.children())) {
      relation = queries.query(first.children(), scope);
    } else if (first.isParentheses() && !at(first.children(), 0).is("values")) {
      read(first.children());
      return;
    } else if (!path.isEmpty() && at(rest, 0).isParentheses()) {
      expressions.opaque(rest.subList(0, 1)).use();
      rest = skip(rest, 1);
    } else if (!path.isEmpty() && !readsThePast(rest)) {
      relation = queries.named(path, scope);
    }
    rest = skip(rest, at(rest, 0).is("as") ? 1 : 0);
    if (at(rest, 0).isName() && !rest.get(0).isAny(NO_ALIAS)) {
      relation = relation.named(rest.get(0).text(), at(rest, 1).children());
      rest = skip(rest, at(rest, 1).isParentheses() ? 2 : 1);
    }
    scope.relations.add(relation);
    expressions.opaque(rest).use();
  }

  /** No new layout helps a read of an old snapshot. */
  private static boolean readsThePast(List<Node> rest) {
    return (at(rest, 0).isAny(TIME_TRAVEL) && at(rest, 1).isParentheses())
        || Node.find(rest, i -> at(rest, i).is("as") && at(rest, i + 1).is("of")) < rest.size();
  }

  private static Optional<Term> column(List<Relation> relations, Node name) {
    return relations.stream().flatMap(each -> each.column(name.text()).stream()).findFirst();
  }

  private static List<TableRead> mentions(List<Relation> relations) {
    return relations.stream().flatMap(relation -> relation.mentions().stream()).toList();
  }
}
