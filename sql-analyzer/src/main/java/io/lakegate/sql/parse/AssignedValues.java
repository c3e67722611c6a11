package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.GrammarSupport.call;
import static io.lakegate.sql.parse.GrammarSupport.node;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Makes the query whose row MySQL's {@code SET} or {@code SELECT … INTO} puts in variables. */
public final class AssignedValues {
  private AssignedValues() {}

  /** Its columns are the values as a session keeps them, and then the values themselves. */
  public static ParsedSql of(ParsedSql parsed) {
    List<Command.VariableAssignment> users = ofUsers((Command.SetVariables) parsed.command());
    SqlNode first = users.get(0).value();
    SqlParserPos at = first.getParserPosition();
    SqlNode values =
        isRow(first)
            ? first
            : node(
                at,
                new Syntax.Derived(
                    select(
                        at, users.stream().map(Command.VariableAssignment::value).toList(), null),
                    false));
    List<String> columns = IntStream.range(0, users.size()).mapToObj(i -> "@" + i).toList();
    List<SqlNode> items = new ArrayList<>();
    columns.forEach(name -> items.add(call(at, "kept in a variable", new SqlIdentifier(name, at))));
    items.add(node(at, new Syntax.Star(null)));
    SqlNode rows = node(at, new Syntax.Alias(values, "values", columns));
    // A second row is an error, and no more are needed to see that.
    SqlNode query =
        node(
            at,
            new Syntax.Ordered(
                select(at, items, rows),
                List.of(),
                node(at, new Syntax.Numeral("2")),
                null,
                false));
    return new ParsedSql(
        parsed.sql(),
        new Command.Query(query),
        parsed.parameterCount(),
        parsed.template(),
        parsed.directive(),
        parsed.dialect());
  }

  /** {@code SELECT … INTO}, as a {@code SET} in which each variable has the whole query. */
  public static Command into(SqlNode query, List<String> names) {
    SqlNode row = node(query.getParserPosition(), new Syntax.Derived(query, false));
    return new Command.SetVariables(
        names.stream().map(name -> new Command.VariableAssignment(false, name, row)).toList());
  }

  public static boolean isRow(SqlNode value) {
    return SyntaxNode.of(value) instanceof Syntax.Derived;
  }

  public static List<Command.VariableAssignment> ofUsers(Command.SetVariables set) {
    return set.assignments().stream().filter(each -> each.name().startsWith("@")).toList();
  }

  private static SqlNode select(SqlParserPos at, List<SqlNode> items, @Nullable SqlNode from) {
    return node(at, new Syntax.Select(false, List.of(), items, from, null, null, null, Map.of()));
  }
}
