package io.lakegate.sql.mysql.function;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;

/**
 * The average of exact numbers. It shows four more decimals than its values, but enters arithmetic
 * with whole words of nine.
 */
final class MysqlAverages {
  /** An engine has room for two words. */
  private static final int MOST_CARRIED = 18;

  private MysqlAverages() {}

  static void addTo(MysqlFunctions table) {
    table.block("_long_average(any, any, any) any").all("$1");
    table
        .block("_average_times(numeric, numeric, numeric) numeric")
        .java(
            call ->
                call.decimal(0)
                    .divide(
                        call.decimal(1),
                        MysqlArithmetic.computedScale(call.types().get(0).scale(), 0),
                        RoundingMode.DOWN)
                    .multiply(call.decimal(2))
                    .setScale(call.resultType().scale(), RoundingMode.HALF_UP));
  }

  static Expr of(Invocation call, Expr sum, Expr count) {
    Expr by = call.sql("nullif($1, 0)::numeric", count);
    int scale = MysqlArithmetic.shownScale(sum.type());
    int computed = MysqlArithmetic.computedScale(sum.type().scale(), 0);
    if (scale == computed) {
      return MysqlArithmetic.cutQuotient(call, sum, by, scale);
    }
    Expr shown = MysqlArithmetic.quotient(call, sum, by, scale);
    if (call.modifiers().window() != null) {
      return shown;
    }
    return computed <= MOST_CARRIED
        ? MysqlArithmetic.shown(MysqlArithmetic.cutQuotient(call, sum, by, computed), shown)
        : new Expr.Call(
            FunctionTable.POSTGRES.withSignature("_long_average(any, any, any) any"),
            List.of(shown, sum, by),
            shown.type());
  }

  /**
   * A product, if the first factor is an average with more decimals than an engine has room for.
   */
  static Optional<Expr> times(Expr average, Expr factor) {
    if (!(average instanceof Expr.Call parts && parts.is("_long_average"))) {
      return Optional.empty();
    }
    int scale = Math.min(average.type().scale() + factor.type().scale(), MysqlDecimals.MAX_SCALE);
    return Optional.of(
        new Expr.Call(
            FunctionTable.POSTGRES.withSignature(
                "_average_times(numeric, numeric, numeric) numeric"),
            List.of(parts.children().get(1), parts.children().get(2), factor),
            DataType.numeric(DataType.MAX_PRECISION, scale)));
  }
}
