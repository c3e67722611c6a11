package io.lakegate.sql.render;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TextCarriers;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;

/** Where an engine has a numeric's exact value, works out in SQL how many of its decimals show. */
record NumericScale(NumericText texts) {
  private static final Set<String> OPERATORS = Set.of("+", "-", "*", "%", "abs");

  /** Whether the result's scale follows from those of the operands. */
  static boolean follows(Expr.Call call) {
    return OPERATORS.contains(call.routine().name());
  }

  Expr text(Expr value) {
    DataType type = value.type();
    Expr all =
        new Expr.Cast(
            value,
            Numerics.bounded(Numerics.integerDigits(type) + 1, type.scale(), NumericForm.FIXED));
    return NumericText.call(
        "_at_scale(text, int4, int4) text",
        TextCarriers.NUMERIC,
        new Expr.Cast(all, DataType.TEXT),
        Expr.Literal.of(type.scale()),
        ofOperands(value));
  }

  private Expr ofOperands(Expr value) {
    if (value instanceof Expr.Aggregate sum) {
      Expr term = sum.arguments().get(0);
      Expr scale = NumericText.choice(new Expr.IsNull(term), Expr.Literal.of(0), of(term));
      return new Expr.Aggregate(
          FunctionTable.POSTGRES.withSignature("max(T) T"),
          List.of(scale),
          sum.modifiers(),
          DataType.INTEGER);
    }
    String signature =
        ((Expr.Call) value).is("*") ? "+(int4, int4) int4" : "_larger(int4, int4) int4";
    return value.children().stream()
        .map(this::of)
        .reduce((left, right) -> NumericText.call(signature, DataType.INTEGER, left, right))
        .orElseThrow();
  }

  private Expr of(Expr value) {
    if (value instanceof Expr.Literal literal) {
      return Expr.Literal.of(
          literal.value() instanceof BigDecimal number
              ? Numerics.shown(number, value.type()).scale()
              : 0);
    } else if (texts.exact(value) == null && value.type().form() == NumericForm.FIXED) {
      return Expr.Literal.of(value.type().scale());
    } else if (value instanceof Expr.Cast cast && cast.operand().type().kind().isNumber()) {
      return of(cast.operand());
    } else if (value instanceof Expr.Case choice) {
      return new Expr.Case(
          choice.conditions(),
          choice.results().stream().map(this::of).toList(),
          of(choice.otherwise()));
    } else if (value instanceof Expr.Call call && call.is("coalesce")) {
      List<Expr> present =
          call.children().stream().<Expr>map(each -> new Expr.Not(new Expr.IsNull(each))).toList();
      return new Expr.Case(
          present, call.children().stream().map(this::of).toList(), Expr.Literal.of(0));
    }
    return value instanceof Expr.Call call && follows(call)
        ? ofOperands(call)
        : NumericText.call("_scale_of(text) int4", DataType.INTEGER, texts.text(value));
  }
}
