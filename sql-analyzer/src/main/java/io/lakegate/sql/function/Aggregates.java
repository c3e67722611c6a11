package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Routine.Kind.AGGREGATE;
import static io.lakegate.sql.tree.Routine.Kind.WINDOW;
import static io.lakegate.sql.tree.Trait.NULL_AWARE;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import java.util.ArrayList;
import java.util.List;

/** Aggregates and window functions. */
final class Aggregates {
  /** The fewest decimals of an average, which leaves 22 digits before the point. */
  private static final int MIN_AVERAGE_SCALE = 16;

  private Aggregates() {}

  static void addTo(FunctionTable table) {
    table.add(AGGREGATE, "count() int8").all("count(*)$@");
    table.add(AGGREGATE, "count(any) int8").all(simple("count"));
    table.add(AGGREGATE, "grouping(any...) int4").all("grouping($*)");
    sums(table);
    extremes(table);
    statistics(table);
    Percentiles.addTo(table);
    collections(table);
    windows(table);
  }

  private static String simple(String name) {
    return name + "($D$*)$@";
  }

  private static void sums(FunctionTable table) {
    DataType widest = DataType.numeric(DataType.MAX_PRECISION, 0);
    table.add(AGGREGATE, "sum(int4) int8").all(simple("sum"));
    table.add(AGGREGATE, "sum(int2) int8").means("sum($1::int4)");
    table
        .add(AGGREGATE, "sum(int8) numeric")
        .typed(arguments -> widest)
        .all(simple("sum"))
        .trino("sum($DCAST($1 AS DECIMAL(19, 0)))$@");
    table
        .add(AGGREGATE, "sum(numeric) numeric")
        .typed(
            arguments ->
                DataType.numeric(
                    DataType.MAX_PRECISION,
                    arguments.get(0).type().scale(),
                    arguments.get(0).type().form()))
        .all(simple("sum"));
    table.add(AGGREGATE, "sum(floating) floating").all(simple("sum"));
    for (String type : List.of("float8", "float4")) {
      table.add(AGGREGATE, "_sum(" + type + ") " + type).all(simple("sum"));
      table.add(AGGREGATE, "sum(" + type + ") " + type).means(finite("_sum($1)"));
    }
    for (String type : List.of("int2", "int4", "int8", "numeric")) {
      table.add(AGGREGATE, "avg(" + type + ") numeric").means(Aggregates::average);
    }
    table.add(AGGREGATE, "avg(floating) floating").all(simple("avg"));
    table.add(AGGREGATE, "_avg(float8) float8").all(simple("avg"));
    table.add(AGGREGATE, "avg(float8) float8").means(finite("_avg($1)"));
    table
        .add(AGGREGATE, "sum(interval) interval")
        .means(
            call -> {
              if (isDistinct(call)) {
                throw Errors.unsupported(
                    "DISTINCT is not supported in a sum or an average of intervals");
              }
              return call.sql(
                  "_interval(sum(_months($1))::int, sum(_days($1))::int, sum(_micros($1))::int8)",
                  call.arguments());
            });
    table.add(AGGREGATE, "avg(interval) interval").means("sum($1) / count($1)");
  }

  /** Engines let a sum of finite values overflow to infinity. */
  private static String finite(String sum) {
    return "case when abs(%s) = 'Infinity' and max(abs($1)) < 'Infinity' then _fail('22003', 'value out of range: overflow') else %1$s end"
        .formatted(sum);
  }

  /** An average is no larger than its values, which tells how many decimals there is room for. */
  private static Expr average(Invocation call) {
    int room =
        DataType.MAX_PRECISION - Numerics.integerDigits(Numerics.holding(call.argument(0).type()));
    int scale =
        Math.max(
            Math.max(MIN_AVERAGE_SCALE, call.argument(0).type().scale()),
            Math.min(Numerics.QUOTIENT_SCALE, room));
    return withScale(call.sql("sum($1)::numeric / count($1)", call.arguments()), scale);
  }

  private static boolean isDistinct(Invocation call) {
    return ((Expr.Aggregate) call.plain()).modifiers().distinct();
  }

  private static Expr withScale(Expr division, int scale) {
    Expr.Call quotient = (Expr.Call) division;
    return new Expr.Call(
        quotient.routine(),
        quotient.children(),
        DataType.numeric(DataType.MAX_PRECISION, scale, NumericForm.QUOTIENT));
  }

  private static void extremes(FunctionTable table) {
    for (String name : List.of("min", "max")) {
      table
          .add(AGGREGATE, name + "(T) T")
          .all(name + "($1)$@")
          .on(
              EngineDialect.TRINO,
              (operands, type) -> new Template(trinoExtreme(name, type), operands));
    }
    table
        .add(AGGREGATE, "bool_and(bool) bool")
        .both("bool_and($1)$@")
        .snowflake("booland_agg($1)$@");
    table.add(AGGREGATE, "bool_or(bool) bool").both("bool_or($1)$@").snowflake("boolor_agg($1)$@");
    table.alias("every", "bool_and");
    for (String type : ArithmeticOperators.INTEGERS) {
      for (String operator : List.of("and", "or")) {
        table
            .add(AGGREGATE, "bit_" + operator + "(" + type + ") " + type)
            .duckdb("bit_" + operator + "($1)$@")
            .trino("bitwise_" + operator + "_agg($1)$@");
      }
    }
  }

  private static String trinoExtreme(String name, DataType type) {
    if (type.is(TypeKind.INTERVAL)) {
      return name + "_by($1, ($1[1] * 30 + $1[2]) * 86400000000 + $1[3])$@";
    }
    return type.kind().isFloat() && name.equals("max")
        ? "IF(bool_or(is_nan($1))$@, nan(), max($1)$@)"
        : name + "($1)$@";
  }

  private static void statistics(FunctionTable table) {
    Deviations.addTo(table);
    String pair = "(float8, float8) float8";
    table.add(AGGREGATE, "covar_pop" + pair).all(simple("covar_pop"));
    table.add(AGGREGATE, "covar_samp" + pair).all(simple("covar_samp"));
    // Engines give NaN where a variable is constant, so these are built from the moments.
    String y = "(case when $2 is not null then $1 end)";
    String x = "(case when $1 is not null then $2 end)";
    table.add(AGGREGATE, "regr_count(float8, float8) int8").means("count" + x);
    table.add(AGGREGATE, "regr_avgx" + pair).means("avg" + x);
    table.add(AGGREGATE, "regr_avgy" + pair).means("avg" + y);
    table.add(AGGREGATE, "regr_sxx" + pair).means("count" + x + " * var_pop" + x);
    table.add(AGGREGATE, "regr_syy" + pair).means("regr_sxx($2, $1)");
    table.add(AGGREGATE, "regr_sxy" + pair).means("count" + x + " * covar_pop($1, $2)");
    table
        .add(AGGREGATE, "regr_slope" + pair)
        .means("_divide(covar_pop($1, $2), nullif(var_pop" + x + ", 0))");
    table
        .add(AGGREGATE, "regr_intercept" + pair)
        .means("avg" + y + " - regr_slope($1, $2) * avg" + x);
    table
        .add(AGGREGATE, "corr" + pair)
        .means("_divide(covar_pop($1, $2), nullif(_sqrt(var_pop" + x + " * var_pop" + y + "), 0))");
    table
        .add(AGGREGATE, "regr_r2" + pair)
        .means(
            "case when var_pop"
                + x
                + " = 0 then null when var_pop"
                + y
                + " = 0 then 1 else _power(corr($1, $2), 2) end");
  }

  private static void collections(FunctionTable table) {
    table.add(AGGREGATE, "array_agg(T) T[]").with(NULL_AWARE).both("array_agg($D$1$O)$@");
    table.add(AGGREGATE, "string_agg(text, text) text").means(Aggregates::joined);
    table.alias("_gather", "array_agg");
    table.add(AGGREGATE, "_first(T) T").duckdb("first($1)$@").trino("arbitrary($1)$@");
    table
        .add(AGGREGATE, "_string_agg(text, text) text")
        .duckdb("string_agg($D$1, $2$O)$@")
        .trino("IF(count($1)$@ > 0, array_join(array_agg($D$1$O)$@, $2))");
  }

  /** Each delimiter goes before its value, so the first is cut off again. */
  private static Expr joined(Invocation call) {
    if (!call.argument(1)
        .anyMatch(part -> part instanceof Expr.ColumnRef || part instanceof Expr.Subquery)) {
      return call.sql("_string_agg($1, coalesce($2, ''))", call.arguments());
    } else if (call.modifiers().distinct()) {
      throw Errors.unsupported("with DISTINCT, the delimiter of string_agg must be a constant");
    }
    return call.sql(
        "substr(_string_agg(coalesce($2, '') || $1, ''), 1 + (array_remove(_gather(case when $1 is not null then length(coalesce($2, '')) end), null))[1])",
        call.arguments());
  }

  /** The window function, whose last argument has to be positive. */
  private static Expr counting(Invocation call, ErrorCode otherwise) {
    List<Expr> arguments = new ArrayList<>(call.arguments());
    Expr count = arguments.remove(arguments.size() - 1);
    arguments.add(
        call.sql(
            "case when $1 <= 0 then _fail($2, $3) else $1 end",
            count,
            Expr.Literal.of(otherwise.sqlState()),
            Expr.Literal.of(
                "argument of " + call.routine().name() + " must be greater than zero")));
    return new Expr.Aggregate(call.routine(), arguments, call.modifiers(), call.plain().type());
  }

  private static void windows(FunctionTable table) {
    for (String signature :
        List.of(
            "row_number() int8",
            "rank() int8",
            "dense_rank() int8",
            "percent_rank() float8",
            "cume_dist() float8",
            "ntile(int4) int4",
            "first_value(T) T",
            "last_value(T) T",
            "nth_value(T, int4) T")) {
      Routine routine = table.add(WINDOW, signature).with(NULL_AWARE);
      routine.all(routine.name() + "($*)$@");
    }
    table
        .withSignature("ntile(int4) int4")
        .means(call -> counting(call, ErrorCode.INVALID_NTILE_ARGUMENT));
    table
        .withSignature("nth_value(T, int4) T")
        .means(call -> counting(call, ErrorCode.INVALID_NTH_VALUE_ARGUMENT));
    for (String name : List.of("lag", "lead")) {
      for (String parameters : List.of("(T) T", "(T, int4) T", "(T, int4, T) T")) {
        table
            .add(WINDOW, name + parameters)
            .with(NULL_AWARE)
            .all(name + "($*)$@")
            .on(
                EngineDialect.TRINO,
                (operands, type) -> {
                  if (operands.size() > 1
                      && !(operands.get(1) instanceof Expr.Literal offset
                          && offset.value() instanceof Long rows
                          && rows >= 0)) {
                    throw Errors.unsupported(
                        name + " needs a constant offset that is not negative");
                  }
                  return new Template(name + "($*)$@", operands);
                });
      }
    }
  }
}
