package io.lakegate.sql.bind;

import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.value.TypeNames;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlCase;
import org.jspecify.annotations.Nullable;

/** The name that PostgreSQL gives an output column that has no alias. */
public final class OutputNames {
  static final String NONE = "?column?";

  private OutputNames() {}

  public static String of(SqlNode node) {
    return strong(node).orElseGet(() -> weak(node));
  }

  /** A name that a cast or {@code CASE} around it does not replace. */
  private static Optional<String> strong(@Nullable SqlNode node) {
    Syntax syntax = SyntaxNode.of(node);
    if (node == null) {
      return Optional.empty();
    } else if (node instanceof SqlIdentifier name) {
      return Optional.of(name.names.get(name.names.size() - 1));
    } else if (SyntaxNode.isQuery(node)) {
      return Optional.of(firstColumn(node));
    } else if (syntax instanceof Syntax.Alias alias) {
      return Optional.of(alias.name());
    } else if (syntax instanceof Syntax.Call call) {
      return Optional.of(call.simpleName());
    } else if (syntax instanceof Syntax.Star star) {
      return strong(star.of());
    } else if (syntax instanceof Syntax.Field field) {
      return Optional.of(field.name());
    } else if (syntax instanceof Syntax.Cast cast) {
      return strong(cast.operand());
    } else if (syntax instanceof Syntax.Collate collate) {
      return strong(collate.operand());
    } else if (syntax instanceof Syntax.Subscripts slice) {
      return strong(slice.operand());
    }
    return switch (node.getKind()) {
      case ITEM -> strong(SyntaxNode.operands(node).get(0));
      case CASE -> strong(((SqlCase) node).getElseOperand());
      case ARRAY_VALUE_CONSTRUCTOR, ARRAY_QUERY_CONSTRUCTOR -> Optional.of("array");
      case EXISTS, OVERLAPS, ROW -> Optional.of(node.getKind().lowerName);
      default -> Optional.empty();
    };
  }

  private static String weak(SqlNode node) {
    Syntax syntax = SyntaxNode.of(node);
    if (syntax instanceof Syntax.Cast cast) {
      return cast.type().name().equals("name") ? "name" : TypeNames.canonical(cast.type().name());
    } else if (node.getKind() == SqlKind.ITEM) {
      return weak(SyntaxNode.operands(node).get(0));
    } else if (syntax instanceof Syntax.Subscripts slice) {
      return weak(slice.operand());
    }
    return node instanceof SqlCase
        ? "case"
        : syntax instanceof Syntax.QualifiedInterval ? "interval" : NONE;
  }

  private static String firstColumn(SqlNode query) {
    Syntax syntax = SyntaxNode.of(query);
    if (syntax instanceof Syntax.Select select) {
      return select.items().isEmpty() ? NONE : of(select.items().get(0));
    } else if (syntax instanceof Syntax.Ordered ordered) {
      return firstColumn(ordered.query());
    } else if (query instanceof SqlWith with) {
      return firstColumn(with.body);
    }
    return syntax instanceof Syntax.Values
        ? "column1"
        : query.isA(SqlKind.SET_QUERY) ? firstColumn(((SqlCall) query).operand(0)) : NONE;
  }
}
