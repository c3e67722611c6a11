package io.lakegate.sql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** Angles in radians and in degrees, and the hyperbolic functions. */
final class Trigonometry {
  private static final String OUT_OF_RANGE = "_fail('22003', 'input is out of range')";
  private static final String DEGREE = "0.0174532925199432957692::float8";

  private Trigonometry() {}

  static void addTo(FunctionTable table) {
    table.scalar("pi() float8").means(call -> new Expr.Literal(DataType.DOUBLE, Math.PI));
    unary(table, "degrees", "$1 / " + DEGREE);
    unary(table, "radians", "$1 * " + DEGREE);
    List.of("atan", "sinh", "cosh", "tanh")
        .forEach(name -> table.scalar(name + "(float8) float8").all(name + "($1)"));
    for (String name : List.of("sin", "cos", "tan", "asin", "acos")) {
      table.scalar("_" + name + "(float8) float8").all(name + "($1)");
      guarded(
          table,
          name,
          name.startsWith("a") ? "abs($1) > 1" : "abs($1) = 'Infinity'",
          "_" + name + "($1)");
    }
    unary(table, "cot", "_divide(1::float8, tan($1))");
    table.scalar("atan2(float8, float8) float8").all("atan2($1, $2)");
    List.of("asinh", "acosh", "atanh")
        .forEach(name -> table.scalar("_" + name + "(float8) float8").duckdb(name + "($1)"));
    unary(table, "asinh", "_asinh($1)");
    guarded(table, "acosh", "$1 < 1", "_acosh($1)");
    guarded(table, "atanh", "abs($1) > 1", "_atanh($1)");
    degrees(table);
  }

  private static void unary(FunctionTable table, String name, String meaning) {
    table.scalar(name + "(float8) float8").means(meaning);
  }

  private static void guarded(FunctionTable table, String name, String outside, String meaning) {
    unary(
        table,
        name,
        "case when %s and $1 <> 'NaN' then %s else %s end"
            .formatted(outside, OUT_OF_RANGE, meaning));
  }

  /** Each is scaled by its value at 30, 45 or 60 degrees, so that it is exact there. */
  private static void degrees(FunctionTable table) {
    inJava(table, "sind", Double.MAX_VALUE, Trigonometry::sine);
    inJava(table, "cosd", Double.MAX_VALUE, Trigonometry::cosine);
    inJava(
        table, "tand", Double.MAX_VALUE, x -> sine(x) / cosine(x) / (sine(45) / cosine(45)) + 0.0);
    inJava(
        table, "cotd", Double.MAX_VALUE, x -> cosine(x) / sine(x) / (cosine(45) / sine(45)) + 0.0);
    inJava(table, "asind", 1, x -> Math.copySign(arcSine(Math.abs(x)), x));
    inJava(
        table,
        "acosd",
        1,
        x ->
            x > 0.5
                ? Math.acos(x) / Math.acos(0.5) * 60
                : 90 - Math.copySign(arcSine(Math.abs(x)), x));
    unary(table, "atand", "atan2d($1, 1)");
    table.scalar("atan2d(float8, float8) float8").all("(atan2($1, $2) / atan(1e0) * 45)");
  }

  private static void inJava(
      FunctionTable table, String name, double bound, DoubleUnaryOperator function) {
    table
        .scalar(name + "(float8) float8")
        .java(
            call -> {
              if (Math.abs(call.floating(0)) > bound) {
                throw new GatewayException(ErrorCode.NUMERIC_OUT_OF_RANGE, "input is out of range");
              }
              return function.applyAsDouble(call.floating(0));
            });
  }

  private static double sine(double degrees) {
    double turn = Math.abs(degrees % 360);
    double half = turn > 180 ? 360 - turn : turn;
    double angle = half > 90 ? 180 - half : half;
    double size = angle <= 30 ? smallSine(angle) : smallCosine(90 - angle);
    return (degrees % 360 < 0) == (turn > 180) ? size : -size;
  }

  private static double cosine(double degrees) {
    double turn = Math.abs(degrees % 360);
    double half = turn > 180 ? 360 - turn : turn;
    double angle = half > 90 ? 180 - half : half;
    double size = angle <= 60 ? smallCosine(angle) : smallSine(90 - angle);
    return half > 90 ? -size : size;
  }

  private static double smallSine(double degrees) {
    return Math.sin(Math.toRadians(degrees)) / Math.sin(Math.toRadians(30)) / 2;
  }

  private static double smallCosine(double degrees) {
    return 1 - (1 - Math.cos(Math.toRadians(degrees))) / (1 - Math.cos(Math.toRadians(60))) / 2;
  }

  private static double arcSine(double size) {
    return size <= 0.5
        ? Math.asin(size) / Math.asin(0.5) * 30
        : 90 - Math.acos(size) / Math.acos(0.5) * 60;
  }
}
