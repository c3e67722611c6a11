package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.CatalogType;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Dimensions;
import io.lakegate.sql.value.TypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds the brackets after an array, a map or a {@code jsonb} value. */
record Subscripts(ExpressionBinder expressions, Calls calls) {
  Subscripts(ExpressionBinder expressions) {
    this(expressions, expressions.binding().calls);
  }

  /** Those after one of PostgreSQL's arrays go together, one for each dimension. */
  Expr of(Expr container, List<Syntax.Bracket> brackets) {
    DataType type = container.type();
    boolean plain =
        type.is(TypeKind.ARRAY)
            && type.element().fields().isEmpty()
            && !type.element().kind().isJson();
    if (Dimensions.areSeveral(type) || (plain && brackets.size() > 1)) {
      return brackets.stream().anyMatch(Syntax.Bracket::slice)
          ? block(container, brackets)
          : cell(container, brackets);
    }
    Expr value = container;
    for (Syntax.Bracket bracket : brackets) {
      value =
          bracket.slice()
              ? calls.call(
                  "_slice",
                  requireArray(value),
                  index(bracket.from(), Expr.Literal.of(1)),
                  index(bracket.to(), calls.call("cardinality", value)))
              : item(value, Objects.requireNonNull(bracket.to()));
    }
    return value;
  }

  private Expr cell(Expr array, List<Syntax.Bracket> brackets) {
    List<Expr> indexes = brackets.stream().map(each -> index(each.to(), array)).toList();
    return indexes.size() == Dimensions.of(array.type())
        ? indexes.stream().reduce(array, (outer, index) -> calls.call("_element", outer, index))
        : new Expr.Literal(Dimensions.element(array.type()), null);
  }

  /** Beside a slice, a single index is the end of one that starts at 1. */
  private Expr block(Expr array, List<Syntax.Bracket> brackets) {
    List<Expr> bounds = new ArrayList<>();
    for (Syntax.Bracket bracket : brackets) {
      bounds.add(index(bracket.from(), Expr.Literal.of(1)));
      bounds.add(index(bracket.to(), Expr.Literal.of(Integer.MAX_VALUE)));
    }
    if (brackets.size() <= Dimensions.of(array.type())) {
      return calls.call("_slices", array, calls.call("_array", bounds));
    }
    bounds.add(array);
    return Conditions.onlyIf(
        Conditions.not(Conditions.or(bounds.stream().map(Conditions::isNull).toList())),
        new Expr.Literal(array.type(), List.of()));
  }

  private Expr index(@Nullable SqlNode node, Expr ifLeftOut) {
    return node == null ? ifLeftOut : index(node);
  }

  private Expr index(SqlNode node) {
    return expressions.as(node, DataType.INTEGER, "an array subscript");
  }

  private Expr item(Expr container, SqlNode key) {
    return switch (container.type().kind()) {
      case MAP ->
          calls.call(
              "_entry",
              container,
              expressions.as(key, container.type().fields().get(0).type(), "a map subscript"));
      case JSONB -> member(container, expressions.typed(key));
      default ->
          calls.call(
              "_element",
              requireArray(container),
              container.type().equals(CatalogType.INT2VECTOR)
                  ? calls.call("+", index(key), Expr.Literal.of(1))
                  : index(key));
    };
  }

  /** As in a path, a number finds an object's key too, and a text of digits an array's element. */
  private Expr member(Expr json, Expr key) {
    if (!key.type().kind().isString() && !key.type().kind().isInteger()) {
      throw new GatewayException(
          ErrorCode.DATATYPE_MISMATCH,
          "subscript type " + TypeNames.shown(key.type()) + " is not supported");
    }
    boolean word =
        key instanceof Expr.Literal literal
            && literal.value() instanceof String text
            && text.chars().noneMatch(Character::isDigit);
    return calls.sql(
        word ? "$1 -> $2" : "jsonb_extract_path($1, $2::text)", List.of(json, key), null);
  }

  private static Expr requireArray(Expr value) {
    if (!value.type().is(TypeKind.ARRAY)) {
      throw new GatewayException(
          ErrorCode.DATATYPE_MISMATCH,
          "cannot subscript type "
              + TypeNames.shown(value.type())
              + " because it does not support subscripting");
    }
    return value;
  }
}
