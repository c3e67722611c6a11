package io.lakegate.sql.foreign;

import static io.lakegate.sql.foreign.Node.at;
import static io.lakegate.sql.foreign.Node.skip;

import io.lakegate.sql.foreign.Node.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Nodes to {@link Term}s, by cutting at the loosest operator. A part that fits no form becomes
 * opaque, and its neighbours are none the worse.
 */
final class Expressions {
  private static final Map<String, String> COMPARISONS =
      Map.of(
          "=", "=", "==", "=", "<=>", "=", "<>", "<>", "!=", "<>", "<", "<", "<=", "<=", ">", ">",
          ">=", ">=");
  private static final Set<String> TESTS = Set.of("is", "in", "between", "like");
  private static final List<Set<String>> ARITHMETIC =
      List.of(Set.of("||"), Set.of("+", "-"), Set.of("*", "/", "%"));
  private static final Set<String> CONSTANTS =
      Set.of("true", "false", "null", "current_date", "current_timestamp", "localtimestamp");

  /** Their first argument is a bare unit, which may also be the name of a column. */
  private static final Set<String> UNIT_FIRST =
      Set.of("dateadd", "date_add", "timeadd", "timestampadd", "date_trunc", "date_part");

  private final QueryReader queries;
  private final Scope scope;
  private final WorkLimit effort;

  Expressions(QueryReader queries, Scope scope, WorkLimit effort) {
    this.queries = queries;
    this.scope = scope;
    this.effort = effort;
  }

  Term read(List<Node> nodes) {
    effort.spend(nodes.size() + 10L);
    List<List<Node>> alternatives = Node.split(nodes, "or");
    if (alternatives.size() > 1) {
      return new Term.Call("or", each(alternatives));
    }
    List<List<Node>> conjuncts = conjuncts(nodes);
    if (conjuncts.size() > 1) {
      return new Term.Call("and", each(conjuncts));
    }
    return at(nodes, 0).is("not") ? Term.call("not", read(skip(nodes, 1))) : predicate(nodes);
  }

  List<Term> list(List<Node> nodes) {
    return each(Node.split(nodes, ","));
  }

  private List<Term> each(List<List<Node>> parts) {
    return parts.stream().map(this::read).toList();
  }

  private static List<List<Node>> conjuncts(List<Node> nodes) {
    boolean[] inBetween = {false};
    return Node.split(
        nodes,
        index -> {
          Node node = nodes.get(index);
          boolean separates = node.is("and") && !inBetween[0];
          inBetween[0] = node.is("between") || (inBetween[0] && !node.is("and"));
          return separates;
        });
  }

  private Term predicate(List<Node> nodes) {
    int index =
        Node.find(
            nodes, i -> at(nodes, i).isAny(COMPARISONS.keySet()) || at(nodes, i).isAny(TESTS));
    if (index == nodes.size()) {
      return arithmetic(nodes);
    }
    boolean negated = at(nodes, index - 1).is("not");
    Term left = arithmetic(nodes.subList(0, negated ? index - 1 : index));
    Term test = test(left, nodes.get(index).text(), skip(nodes, index + 1));
    return negated ? Term.call("not", test) : test;
  }

  private Term test(Term left, String operator, List<Node> right) {
    Node first = at(right, 0);
    int and = Node.find(right, "and");
    if (COMPARISONS.containsKey(operator)) {
      return Term.call(COMPARISONS.get(operator), left, arithmetic(right));
    } else if (operator.equals("is")) {
      return is(left, right);
    } else if (operator.equals("like")) {
      return Term.call("like", left, arithmetic(right));
    } else if (operator.equals("between")) {
      return Term.call(
          "and",
          Term.call(">=", left, arithmetic(right.subList(0, and))),
          Term.call("<=", left, arithmetic(skip(right, and + 1))));
    } else if (right.size() == 1 && first.isParentheses() && !isSubquery(first)) {
      List<Term> arguments = new ArrayList<>(List.of(left));
      arguments.addAll(list(first.children()));
      return new Term.Call("in", arguments);
    }
    return Term.opaque(List.of(left, opaque(right)));
  }

  private Term is(Term left, List<Node> right) {
    Node first = at(right, 0);
    if (first.is("not") && at(right, 1).is("distinct")) {
      return Term.call("=", left, arithmetic(skip(right, 3)));
    } else if (first.is("not") && at(right, 1).is("null")) {
      return Term.call("not", Term.call("is null", left));
    } else if (first.is("null")) {
      return Term.call("is null", left);
    }
    return first.is("true") || first.is("false")
        ? Term.call("=", left, new Term.Constant(first.text()))
        : Term.opaque(List.of(left, opaque(right)));
  }

  private Term arithmetic(List<Node> nodes) {
    effort.spend(nodes.size());
    for (Set<String> operators : ARITHMETIC) {
      for (int i = nodes.size() - 2; i > 0; i--) {
        Node before = nodes.get(i - 1);
        if (nodes.get(i).isAny(operators)
            && before.kind() != Kind.SYMBOL
            && !before.is("interval")) {
          return Term.call(
              nodes.get(i).text(), arithmetic(nodes.subList(0, i)), arithmetic(skip(nodes, i + 1)));
        }
      }
    }
    if (at(nodes, 0).is("-") || at(nodes, 0).is("+")) {
      return Term.call(nodes.get(0).text(), arithmetic(skip(nodes, 1)));
    }
    for (int i = nodes.size() - 2; i > 0; i--) {
      if (nodes.get(i).is("::")) {
        return cast(arithmetic(nodes.subList(0, i)), skip(nodes, i + 1));
      } else if (nodes.get(i).is("at") && at(nodes, i + 2).is("zone")) {
        return Term.call("at_timezone", arithmetic(nodes.subList(0, i)), read(skip(nodes, i + 3)));
      }
    }
    return primary(nodes);
  }

  private Term primary(List<Node> nodes) {
    Node first = at(nodes, 0);
    Node second = at(nodes, 1);
    List<String> path = Node.path(nodes);
    if (nodes.size() == 1 && (first.kind() == Kind.NUMBER || first.isAny(CONSTANTS))) {
      return new Term.Constant(first.text());
    } else if (nodes.size() == 1 && first.kind() == Kind.STRING) {
      return new Term.Text(first.text());
    } else if (nodes.size() == 1 && first.isParentheses() && !isSubquery(first)) {
      List<Term> items = list(first.children());
      return items.size() == 1 ? items.get(0) : Term.opaque(items);
    } else if (!path.isEmpty() && Node.length(path) == nodes.size()) {
      return scope.column(path);
    } else if (first.is("interval")) {
      String words = skip(nodes, 1).stream().map(Node::text).collect(Collectors.joining(" "));
      return Term.call("interval", new Term.Text(words));
    } else if (nodes.size() == 2 && first.kind() == Kind.WORD && second.kind() == Kind.STRING) {
      return cast(new Term.Text(second.text()), List.of(first));
    } else if (nodes.size() == 2
        && first.isName()
        && second.isParentheses()
        && !isSubquery(second)) {
      return call(first.folded(), second.children());
    }
    return opaque(nodes);
  }

  private Term call(String name, List<Node> inside) {
    int as = Node.find(inside, "as");
    if (name.matches("(try_)?cast") && as < inside.size()) {
      return cast(read(inside.subList(0, as)), skip(inside, as + 1));
    }
    List<List<Node>> parts = Node.split(inside, ",");
    boolean unitFirst =
        name.equals("extract")
            || (UNIT_FIRST.contains(name)
                && at(inside, 0).kind() == Kind.WORD
                && at(inside, 1).is(",")
                && parts.size() == (name.contains("add") ? 3 : 2));
    if (!unitFirst) {
      return new Term.Call(name, each(parts));
    }
    List<Term> arguments = new ArrayList<>(List.of(new Term.Text(at(inside, 0).text())));
    arguments.addAll(list(skip(inside, 2)));
    return new Term.Call(name, arguments);
  }

  private static Term cast(Term value, List<Node> type) {
    boolean zoned = Node.find(type, "with") < type.size();
    return Term.call("cast", value, new Term.Text(zoned ? "timestamp_tz" : at(type, 0).folded()));
  }

  /** Still finds the columns and the subqueries in it. */
  Term opaque(List<Node> nodes) {
    effort.spend(nodes.size());
    List<Term> used = new ArrayList<>();
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      if (isSubquery(node)) {
        queries.query(node.children(), scope).columns().forEach(each -> used.add(each.term()));
      } else if (node.kind() == Kind.GROUP) {
        used.add(opaque(node.children()));
      } else if (node.is("exists") && isSubquery(at(nodes, i + 1))) {
        queries.query(nodes.get(++i).children(), scope);
      } else if (node.isName() && !at(nodes, i - 1).is(":") && !at(nodes, i - 1).is(".")) {
        List<String> path = Node.path(skip(nodes, i));
        if (!at(nodes, i + Node.length(path)).isParentheses()) {
          used.add(scope.column(path));
        }
      }
    }
    return Term.opaque(used);
  }

  private static boolean isSubquery(Node node) {
    return node.isParentheses() && QueryReader.isQuery(node.children());
  }
}
