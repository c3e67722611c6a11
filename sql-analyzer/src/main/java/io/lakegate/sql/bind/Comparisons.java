package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Operators;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds comparisons. A constant takes the other side's type where it can, which lets engines skip
 * data.
 */
public final class Comparisons {
  private static final Map<String, Operator> BY_SYMBOL =
      Stream.of(Operator.values())
          .collect(Collectors.toUnmodifiableMap(Operators::symbol, operator -> operator));

  private final Binding binding;
  private final Rules rules;

  Comparisons(Binding binding, Rules rules) {
    this.binding = binding;
    this.rules = rules;
  }

  public static @Nullable Operator operator(String symbol) {
    return BY_SYMBOL.get(symbol);
  }

  public Expr compare(Operator operator, Expr left, Expr right) {
    List<Expr> sides = aligned(rules.paired(left, right), operator);
    if (sides.stream().anyMatch(Expr::isNullConstant)) {
      return new Expr.Literal(DataType.BOOLEAN, null);
    }
    if (sides.get(0) instanceof Expr.Literal first
        && sides.get(1) instanceof Expr.Literal second
        && Ordering.covers(first.type())) {
      return Conditions.constant(
          Operators.holds(
              operator,
              Ordering.compare(requireNonNull(first.value()), requireNonNull(second.value()))));
    }
    return new Expr.Compare(operator, sides.get(0), sides.get(1));
  }

  /** Compares rows field by field; the first pair that differs decides an inequality. */
  Expr compare(Operator operator, List<Expr> left, List<Expr> right) {
    RowValues rows = new RowValues(binding);
    return left.size() == 1 && right.size() == 1
        ? compare(operator, left.get(0), right.get(0))
        : binding.calls.once(
            rows.comparedWith(left, right),
            rows.comparedWith(right, left),
            (first, second) -> fieldByField(operator, first, second));
  }

  private Expr fieldByField(Operator operator, List<Expr> left, List<Expr> right) {
    if (left.size() != right.size() || left.isEmpty()) {
      throw new GatewayException(
          binding.code(ErrorCode.SYNTAX_ERROR, ErrorCode.CARDINALITY_VIOLATION),
          "unequal number of entries in row expressions");
    }
    Expr first =
        compare(
            left.size() == 1 ? operator : Operators.strict(operator), left.get(0), right.get(0));
    if (left.size() == 1) {
      return first;
    }
    Expr rest =
        fieldByField(operator, left.subList(1, left.size()), right.subList(1, right.size()));
    return switch (operator) {
      case EQ -> Conditions.and(first, rest);
      case NE -> Conditions.or(first, rest);
      default ->
          Conditions.or(
              first, Conditions.and(compare(Operator.EQ, left.get(0), right.get(0)), rest));
    };
  }

  public Expr in(Expr operand, List<Expr> values) {
    if (values.size() < 2) {
      return values.isEmpty() ? Expr.Literal.FALSE : compare(Operator.EQ, operand, values.get(0));
    }
    return binding.calls.once(
        List.of(operand), values, (value, list) -> listed(value.get(0), list));
  }

  private Expr listed(Expr operand, List<Expr> values) {
    List<Expr> all =
        aligned(Stream.concat(Stream.of(operand), values.stream()).toList(), Operator.EQ);
    // Trino loses a null from a list that it can turn into a range, so that is kept apart.
    List<Expr> known = all.stream().skip(1).filter(value -> !value.isNullConstant()).toList();
    Expr listed = known.isEmpty() ? Expr.Literal.FALSE : new Expr.In(all.get(0), known);
    return known.size() == values.size()
        ? listed
        : Conditions.or(listed, new Expr.Literal(DataType.BOOLEAN, null));
  }

  Expr same(Expr left, Expr right) {
    return binding.calls.call("_same", aligned(List.of(left, right), Operator.EQ));
  }

  /** Brings values to the form in which they are compared. */
  List<Expr> aligned(List<Expr> given, Operator operator) {
    List<Expr> values = rules.comparable(given);
    DataType type = comparedAs(values, operator);
    if (type.kind().isString()) {
      boolean padded =
          values.stream().anyMatch(value -> value.type().is(TypeKind.CHAR))
              && !type.is(TypeKind.TEXT);
      return values.stream()
          .map(
              value ->
                  text(
                      padded && !value.type().is(TypeKind.CHAR)
                          ? binding.casts.to(value, DataType.character(0))
                          : value))
          .toList();
    }
    List<Expr> narrowed = narrowed(values, type);
    if (narrowed != null) {
      return narrowed;
    }
    Stream<Expr> converted = values.stream().map(value -> binding.casts.to(value, type));
    if (JsonKeys.isIn(type)) {
      JsonKeys keys = new JsonKeys(binding);
      return operator == Operator.EQ || operator == Operator.NE
          ? keys.matched(converted.toList())
          : converted.map(keys::sortable).toList();
    }
    return (type.is(TypeKind.INTERVAL)
            ? converted.map(value -> binding.calls.call("_span", value))
            : converted)
        .toList();
  }

  private Expr text(Expr value) {
    return value.type().is(TypeKind.VARCHAR) ? value : binding.casts.to(value, DataType.TEXT);
  }

  private DataType comparedAs(List<Expr> values, Operator operator) {
    DataType type = binding.casts.commonType(values);

    if (type == null || type.is(TypeKind.JSON) || type.is(TypeKind.MAP)) {
      DataType first = values.get(0).type();
      DataType other =
          values.stream()
              .map(Expr::type)
              .filter(each -> TypeRules.common(first, each) == null)
              .findFirst()
              .orElse(values.get(1).type());
      throw Overloads.missing(Operators.symbol(operator), List.of(first, other));
    }
    boolean mixedReal =
        type.is(TypeKind.REAL)
            && values.size() == 2
            && values.stream()
                .anyMatch(
                    value -> !value.type().is(TypeKind.REAL) && !value.type().is(TypeKind.UNKNOWN));
    return mixedReal ? DataType.DOUBLE : type.is(TypeKind.UNKNOWN) ? DataType.TEXT : type;
  }

  /**
   * The values in the type of the only one that is not a constant, if that changes none of them.
   */
  private @Nullable List<Expr> narrowed(List<Expr> values, DataType common) {
    List<Expr> variable =
        values.stream().filter(value -> !(value instanceof Expr.Literal)).limit(2).toList();
    if (variable.size() != 1) {
      return null;
    }
    DataType own = variable.get(0).type();
    boolean exact =
        common.kind().isInteger()
            || common.is(TypeKind.TIMESTAMP)
            || (common.is(TypeKind.NUMERIC) && !Numerics.isFloating(common))
            || (common.is(TypeKind.DOUBLE)
                && !own.is(TypeKind.BIGINT)
                && !own.is(TypeKind.NUMERIC));
    if (!exact || own.equals(common) || own.is(TypeKind.UNKNOWN)) {
      return null;
    }
    List<Expr> narrowed = new ArrayList<>();
    for (Expr value : values) {
      Expr wide = value instanceof Expr.Literal ? binding.casts.to(value, common) : value;
      Expr narrow = binding.casts.to(wide, own);
      if (value instanceof Expr.Literal
          && !(narrow instanceof Expr.Literal && binding.casts.to(narrow, common).equals(wide))) {
        return null;
      }
      narrowed.add(narrow);
    }
    return narrowed;
  }
}
