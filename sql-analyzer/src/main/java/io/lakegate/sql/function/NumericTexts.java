package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Routine.Kind.AGGREGATE;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The building blocks from which the renderer makes the text that PostgreSQL has for a numeric. */
public final class NumericTexts {
  /** The text of a numeric, as far as its type tells. */
  public static final String BY_TYPE = "_text_by_type(any) text";

  private static final String APPROXIMATION = "_approximation(T, T) T";

  private NumericTexts() {}

  static void addTo(FunctionTable table) {
    // The renderer swaps the second for the numeric's own digits, where those are others.
    for (String signature : List.of(BY_TYPE, "_numeric_text(any) text")) {
      Routine text =
          table
              .scalar(signature)
              .java(call -> Numerics.shown(call.decimal(0), call.types().get(0)).toPlainString());
      Stream.of(EngineDialect.values())
          .forEach(dialect -> text.on(dialect, (operands, type) -> byForm(operands, dialect)));
    }
    Routine approximation = table.scalar(APPROXIMATION).with(Trait.NULL_AWARE);
    Routine product =
        table
            .scalar("_long_product(numeric, numeric, numeric) numeric")
            .typed(operands -> Numerics.product(operands.get(1).type(), operands.get(2).type()));
    for (EngineDialect dialect : EngineDialect.values()) {
      approximation.on(dialect, (operands, type) -> Template.of("$1", operands.get(0)));
      product.on(dialect, (operands, type) -> Template.of("$1", operands.get(0)));
    }
    // Takes a decimal's text, the scale that it has and the one that it should have.
    table
        .scalar("_at_scale(text, int4, int4) text")
        .all(
            "CASE WHEN $3 <= $2 THEN substr($1, 1, length($1) - $2 + $3 - CAST($3 = 0 AND $2 > 0 AS INTEGER)) ELSE rpad($1 || substr('.', 1, 1 - least($2, 1)), CAST(length($1) + 1 - least($2, 1) + $3 - $2 AS INTEGER), '0') END");
    table
        .scalar("_scale_of(text) int4")
        .both("(length($1) - COALESCE(NULLIF(strpos($1, '.'), 0), length($1)))");
    table.scalar("_larger(int4, int4) int4").all("greatest($1, $2)");
    for (String name : List.of("min", "max")) {
      table
          .add(AGGREGATE, "_" + name + "_by(text, any) text")
          .duckdb("arg_" + name + "($1, $2)$@")
          .trino(name + "_by($1, $2)$@");
    }
    table
        .scalar("_sum_of(numeric[]) numeric")
        .java(call -> present(call.list(0)).stream().reduce(BigDecimal::add).orElse(null));
    table.scalar("_avg_of(numeric[]) numeric").java(call -> average(present(call.list(0))));
    table
        .scalar("_as_numeric(text) numeric")
        .java(call -> call.conversions().parse(call.text(0), DataType.NUMERIC));
    table
        .scalar("_order(numeric, numeric) int4")
        .java(call -> (long) call.decimal(0).compareTo(call.decimal(1)));
    table
        .scalar("_are_close(floating, floating) bool")
        .all("(abs($1 - $2) <= 1e-12 * abs($1) OR $1 = $2)");
    for (String type : List.of("numeric", "floating")) {
      table.scalar("scale(" + type + ") int4").means("_scale_of($1::text)");
      table.scalar("min_scale(" + type + ") int4").means("scale(trim_scale($1))");
    }
  }

  private static @Nullable BigDecimal average(List<BigDecimal> values) {
    return values.stream()
        .reduce(BigDecimal::add)
        .map(sum -> Numerics.divide(sum, BigDecimal.valueOf(values.size())))
        .orElse(null);
  }

  /** A double that is close to a numeric, and the numeric itself, which only Java computes. */
  static Expr approximation(Expr close, Expr exact) {
    return new Expr.Call(
        FunctionTable.POSTGRES.withSignature(APPROXIMATION), List.of(close, exact), close.type());
  }

  static List<BigDecimal> present(List<?> values) {
    return values.stream().filter(Objects::nonNull).map(BigDecimal.class::cast).toList();
  }

  /** As far as the value's type tells its digits. */
  private static Template byForm(List<Expr> operands, EngineDialect dialect) {
    Expr value = operands.get(0);
    DataType type = value.type();
    if (type.form() == NumericForm.QUOTIENT || Numerics.isFloating(type)) {
      if (dialect != EngineDialect.DUCKDB) {
        throw Errors.unsupported("it cannot give the exact answer for a cast from numeric to text");
      }
      return new Template(Template.JAVA, operands);
    }
    // DuckDB leaves out the zero before the point if the type has no room for it.
    Expr roomy =
        Numerics.integerDigits(type) > 0
            ? value
            : new Expr.Cast(value, Numerics.bounded(1, type.scale(), NumericForm.FIXED));
    boolean trimmed = type.form() == NumericForm.TRIMMED && type.scale() > 0;
    return Template.of(
        trimmed ? "rtrim(rtrim($1, '0'), '.')" : "$1", new Expr.Cast(roomy, DataType.TEXT));
  }
}
