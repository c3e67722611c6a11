package io.lakegate.sql.bind;

import static io.lakegate.sql.parse.SyntaxNode.operands;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.tree.Expr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Spells out a {@code GROUP BY} list as the sets of keys that it stands for. */
final class GroupingSets {
  private static final int MAX_SETS = 4096;

  private final Function<SqlNode, Expr> key;

  GroupingSets(Function<SqlNode, Expr> key) {
    this.key = key;
  }

  List<List<Expr>> of(List<SqlNode> elements) {
    if (elements.get(0).getKind() == SqlKind.GROUP_BY_DISTINCT) {
      Set<Set<Expr>> seen = new HashSet<>();
      return of(operands(elements.get(0))).stream()
          .filter(set -> seen.add(Set.copyOf(set)))
          .toList();
    }
    List<List<Expr>> sets = List.of(List.of());
    for (SqlNode element : elements) {
      sets = product(sets, sets(element));
    }
    return sets;
  }

  private List<List<Expr>> sets(SqlNode element) {
    return switch (element.getKind()) {
      case GROUPING_SETS ->
          operands(element).stream().flatMap(inner -> sets(inner).stream()).toList();
      case ROLLUP -> {
        List<List<Expr>> sets = new ArrayList<>(List.of(List.of()));
        operands(element).forEach(inner -> sets.add(0, union(sets.get(0), keys(inner))));
        yield sets;
      }
      case CUBE ->
          operands(element).stream()
              .map(inner -> List.of(keys(inner), List.<Expr>of()))
              .reduce(GroupingSets::product)
              .orElseThrow();
      default -> List.of(keys(element));
    };
  }

  private List<Expr> keys(SqlNode element) {
    if (element instanceof SqlNodeList) {
      return List.of();
    }
    return element.getKind() == SqlKind.ROW
        ? operands(element).stream().map(key).toList()
        : List.of(key.apply(element));
  }

  private static List<List<Expr>> product(List<List<Expr>> left, List<List<Expr>> right) {
    if ((long) left.size() * right.size() > MAX_SETS) {
      throw new GatewayException(
          ErrorCode.STATEMENT_TOO_COMPLEX,
          "too many grouping sets present (maximum " + MAX_SETS + ")");
    }
    return left.stream()
        .flatMap(first -> right.stream().map(second -> union(first, second)))
        .toList();
  }

  private static List<Expr> union(List<Expr> left, List<Expr> right) {
    return Stream.concat(left.stream(), right.stream()).distinct().toList();
  }
}
