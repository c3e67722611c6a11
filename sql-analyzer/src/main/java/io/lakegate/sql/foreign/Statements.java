package io.lakegate.sql.foreign;

import static io.lakegate.sql.foreign.Node.at;
import static io.lakegate.sql.foreign.Node.skip;

import io.lakegate.sql.foreign.Node.Kind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reduces any statement to the query that it reads rows with. */
final class Statements {
  private static final Set<String> WITHOUT_READS =
      Set.of(
          ("add alter analyze begin cache call clear comment commit copy deallocate declare deny "
                  + "desc describe drop explain get grant list ls msck optimize prepare put refresh "
                  + "remove reset revoke rollback set show start table truncate uncache undrop "
                  + "unset use vacuum values")
              .split(" "));

  private Statements() {}

  /** Empty if it reads none. */
  static List<Node> query(List<Node> nodes, Dialect dialect) {
    Node first = at(nodes, 0);
    if (nodes.isEmpty() || first.isAny(WITHOUT_READS)) {
      return List.of();
    } else if (first.isParentheses()) {
      return QueryReader.embedded(nodes);
    }
    return switch (first.kind() == Kind.WORD ? first.text() : "") {
      case "select", "with" -> nodes;
      case "insert" -> QueryReader.embedded(nodes);
      case "unload" -> at(nodes, 1).children();
      case "create" ->
          Node.find(nodes, "table") < Node.find(nodes, "as")
              ? QueryReader.embedded(nodes)
              : List.of();
      case "delete" -> selectFrom(skip(nodes, 2));
      case "update" ->
          selectFrom(
              joined(
                  nodes.subList(1, Node.find(nodes, "set")),
                  skip(nodes, Node.find(nodes, "where"))));
      case "merge" ->
          selectFrom(
              skip(nodes.subList(0, Node.find(nodes, "when")), 2).stream()
                  .map(node -> node.is("using") ? Node.word("join") : node)
                  .toList());
      case "execute" -> executed(nodes, dialect);
      default -> throw new UnreadableSql("it does not begin like an SQL statement");
    };
  }

  private static List<Node> executed(List<Node> nodes, Dialect dialect) {
    if (!at(nodes, 1).is("immediate") || at(nodes, 2).kind() != Kind.STRING) {
      throw new UnreadableSql("it executes a prepared statement whose text is not given");
    }
    return query(bound(Tokens.of(nodes.get(2).text(), dialect), nodes), dialect);
  }

  /** A prepared statement with the arguments of an {@code EXECUTE} for its question marks. */
  static List<Node> bound(List<Node> prepared, List<Node> execute) {
    return bound(
        prepared, Node.split(skip(execute, Node.find(execute, "using") + 1), ",").iterator());
  }

  private static List<Node> bound(List<Node> nodes, Iterator<List<Node>> arguments) {
    List<Node> result = new ArrayList<>();
    for (Node node : nodes) {
      if (node.is("?") && arguments.hasNext()) {
        result.addAll(arguments.next());
      } else {
        result.add(new Node(node.kind(), node.text(), bound(node.children(), arguments)));
      }
    }
    return result;
  }

  private static List<Node> selectFrom(List<Node> rest) {
    return joined(List.of(Node.word("select"), Node.word("from")), rest);
  }

  private static List<Node> joined(List<Node> first, List<Node> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
