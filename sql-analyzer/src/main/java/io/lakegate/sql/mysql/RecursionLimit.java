package io.lakegate.sql.mysql;

import static io.lakegate.sql.parse.GrammarSupport.apply;
import static io.lakegate.sql.parse.GrammarSupport.call;
import static io.lakegate.sql.parse.GrammarSupport.node;

import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Spells out a {@code LIMIT} in a recursive query, which ends the recursion once there are enough
 * rows. Each row carries how many there were after its round.
 */
final class RecursionLimit {
  private static final String SO_FAR = "rows so far";

  private RecursionLimit() {}

  static @Nullable SqlNodeList spelt(@Nullable SqlNodeList items) {
    return items == null
        ? null
        : new SqlNodeList(
            items.stream().map(item -> spelt((SqlWithItem) item)).toList(),
            items.getParserPosition());
  }

  private static SqlWithItem spelt(SqlWithItem item) {
    if (!(item.recursive.booleanValue()
        && SyntaxNode.of(item.query) instanceof Syntax.Ordered ordered
        && ordered.query() instanceof SqlCall union
        && union.getKind() == SqlKind.UNION
        && SyntaxNode.of(union.operand(1)) instanceof Syntax.Select step
        && reads(step.from(), item.name.getSimple()))) {
      return item;
    }
    SqlNode limit = ordered.limit();
    if (!union.getOperator().equals(SqlStdOperatorTable.UNION_ALL)
        || !ordered.order().isEmpty()
        || step.distinct()
        || limit == null) {
      throw Errors.unsupported(
              "a recursive query with ORDER BY, or with both LIMIT and distinct rows, is not supported")
          .withHint("Use UNION ALL, or end the recursion with WHERE.");
    }
    SqlParserPos at = item.getParserPosition();
    SqlNode soFar = new SqlIdentifier(SO_FAR, at);
    SqlNode round =
        node(
            at,
            new Syntax.Call(
                List.of("count"),
                List.of(),
                true,
                false,
                List.of(),
                false,
                null,
                new Syntax.Window(null, List.of(), List.of(), null)));
    SqlNode unfinished =
        node(
            at,
            new Syntax.Operator(
                "<",
                List.of(
                    soFar,
                    ordered.offset() == null ? limit : call(at, "+", limit, ordered.offset()))));
    List<SqlNode> columns = item.columnList == null ? names(union.operand(0)) : item.columnList;

    SqlNode first =
        select(
            at,
            List.of(node(at, new Syntax.Star(null)), round),
            node(at, new Syntax.Derived(union.operand(0), false)),
            null);
    SqlNode next =
        select(
            at,
            with(step.items(), call(at, "+", soFar, round)),
            step.from(),
            step.where() == null
                ? unfinished
                : apply(at, SqlStdOperatorTable.AND, List.of(step.where(), unfinished)));
    SqlWithItem counted =
        new SqlWithItem(
            at,
            item.name,
            new SqlNodeList(with(columns, soFar), at),
            apply(at, SqlStdOperatorTable.UNION_ALL, List.of(first, next)),
            item.recursive);
    SqlNode kept =
        node(
            at,
            new Syntax.Ordered(
                select(at, columns, node(at, new Syntax.Table(item.name, null, false)), null),
                List.of(node(at, new Syntax.SortKey(soFar, false, true))),
                limit,
                ordered.offset(),
                false));
    return new SqlWithItem(
        at,
        item.name,
        null,
        new SqlWith(at, new SqlNodeList(List.of(counted), at), kept),
        SqlLiteral.createBoolean(false, at));
  }

  private static boolean reads(@Nullable SqlNode from, String name) {
    Syntax syntax = from == null ? null : SyntaxNode.of(from);
    return (from instanceof SqlJoin join
            && (reads(join.getLeft(), name) || reads(join.getRight(), name)))
        || (syntax instanceof Syntax.Alias alias && reads(alias.operand(), name))
        || (syntax instanceof Syntax.Table table && table.name().names.equals(List.of(name)));
  }

  private static List<SqlNode> names(SqlNode first) {
    List<SqlNode> items =
        SyntaxNode.of(first) instanceof Syntax.Select select ? select.items() : List.of(first);
    return items.stream()
        .<SqlNode>map(
            item -> {
              if (item instanceof SqlIdentifier column) {
                return column.getComponent(column.names.size() - 1);
              } else if (SyntaxNode.of(item) instanceof Syntax.Alias alias) {
                return new SqlIdentifier(alias.name(), item.getParserPosition());
              }
              throw Errors.unsupported(
                  "this recursive query with a LIMIT needs a list of its columns");
            })
        .toList();
  }

  private static List<SqlNode> with(List<SqlNode> nodes, SqlNode last) {
    return Stream.concat(nodes.stream(), Stream.of(last)).toList();
  }

  private static SqlNode select(
      SqlParserPos at, List<SqlNode> items, @Nullable SqlNode from, @Nullable SqlNode where) {
    return node(at, new Syntax.Select(false, List.of(), items, from, where, null, null, Map.of()));
  }
}
