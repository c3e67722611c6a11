package io.lakegate.sql.function;

import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.value.DecimalMath;
import java.math.BigDecimal;
import java.util.List;

/** Roots, powers and logarithms. For a numeric an engine computes a double, and Java the digits. */
final class PowerFunctions {
  private PowerFunctions() {}

  static void addTo(FunctionTable table) {
    for (String type : List.of("float8", "floating")) {
      String unary = "(" + type + ") " + type;
      String binary = "(" + type + ", " + type + ") " + type;
      List.of("sqrt", "ln", "exp")
          .forEach(name -> table.scalar("_" + name + unary).all(name + "($1)"));
      table.scalar("_log10" + unary).both("log10($1)");
      table.scalar("_power" + binary).all("power($1, $2)");
      table
          .scalar("sqrt" + unary)
          .means(
              "case when $1 < 0 then _fail('2201F', 'cannot take square root of a negative number') else _sqrt($1) end");
      table.scalar("ln" + unary).means("case " + positive("$1") + " else _ln($1) end");
      table.scalar("log10" + unary).means("case " + positive("$1") + " else _log10($1) end");
      table.scalar("log" + unary).means("log10($1)");
      boolean exact = type.equals("floating");
      table
          .scalar("exp" + unary)
          .means(
              exact
                  ? "_exp($1)"
                  : "case when abs($1) > 709 and abs($1) < 'Infinity' then _in_range(_exp($1)) else _exp($1) end");
      table
          .scalar("power" + binary)
          .means(
              """
              case when $1 = 0 and $2 < 0 then _fail('2201F', 'zero raised to a negative power is undefined')
                when $1 < 0 and $2::float8 <> trunc($2::float8)
                  then _fail('2201F', 'a negative number raised to a non-integer power yields a complex result')
              """
                  + (exact
                      ? ""
                      : """
                        when $1 = 1 and $2 is not null or $1 = -1 and abs($2) = 'Infinity' then 1
                        when $1 <> 0 and abs($1) < 'Infinity' and abs($2) < 'Infinity' then _in_range(_power($1, $2))
                      """)
                  + " else _power($1, $2) end");
    }
    table
        .scalar("_in_range(float8) float8")
        .means(
            "case when $1 = 0 or abs($1) = 'Infinity' then _fail('22003', 'value out of range: ' || case when $1 = 0 then 'underflow' else 'overflow' end) else $1 end");
    table.scalar("_log(floating, floating) floating").all("(ln($2) / ln($1))");
    table
        .scalar("log(floating, floating) floating")
        .means(
            "case when $1 is null or $2 is null then null %s %s when $1 = 1 then _fail('22012', 'division by zero') else _log($1, $2) end"
                .formatted(positive("$1"), positive("$2")));
    exact(table, "sqrt(floating)", call -> DecimalMath.sqrt(call.decimal(0)));
    exact(table, "ln(floating)", call -> DecimalMath.ln(call.decimal(0)));
    exact(table, "exp(floating)", call -> DecimalMath.exp(call.decimal(0)));
    exact(table, "log10(floating)", call -> DecimalMath.log(BigDecimal.TEN, call.decimal(0)));
    exact(
        table,
        "log(floating, floating)",
        call -> DecimalMath.log(call.decimal(0), call.decimal(1)));
    exact(
        table,
        "power(floating, floating)",
        call -> DecimalMath.power(call.decimal(0), call.decimal(1)));
    table.scalar("factorial(int8) floating").java(call -> DecimalMath.factorial(call.integer(0)));
    table.scalar("cbrt(float8) float8").all("cbrt($1)");
    table.alias("pow", "power");
    table.alias("^", "power");
    table.alias("|/", "sqrt");
    table.alias("||/", "cbrt");
  }

  private static void exact(FunctionTable table, String call, Routine.Evaluation evaluation) {
    table.withSignature(call + " floating").java(evaluation);
    table.withSignature("_" + call + " floating").java(evaluation);
  }

  private static String positive(String value) {
    return "when %s = 0 then _fail('2201E', 'cannot take logarithm of zero') when %1$s < 0 then _fail('2201E', 'cannot take logarithm of a negative number')"
        .formatted(value);
  }
}
