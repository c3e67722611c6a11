package io.lakegate.sql.trino.function;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.ExpressionBinder;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.trino.type.TrinoCasts;
import io.lakegate.sql.trino.type.TrinoComparisons;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * What is written as a call, but is not one: its operands may go uncomputed, or it reads syntax.
 */
record SpecialForms(Binding binding, ExpressionBinder expressions) {
  static final Set<String> NAMES = Set.of("if", "coalesce", "nullif", "try");

  Expr bind(String name, List<SqlNode> nodes) {
    int count = nodes.size();
    boolean fits =
        switch (name) {
          case "if" -> count == 2 || count == 3;
          case "coalesce" -> count >= 2;
          case "try" -> count == 1;
          default -> count == 2;
        };
    if (!fits) {
      throw TrinoError.SYNTAX_ERROR.error(
          "Invalid number of arguments for '" + name + "' function");
    }
    return switch (name) {
      case "if" ->
          expressions.bind(
              new SqlCase(
                  nodes.get(0).getParserPosition(),
                  null,
                  SqlNodeList.of(nodes.get(0)),
                  SqlNodeList.of(nodes.get(1)),
                  count == 3 ? nodes.get(2) : SqlLiteral.createNull(SqlParserPos.ZERO)));
      case "coalesce" -> coalesce(expressions.bindAll(nodes));
      case "nullif" -> binding.calls.sharing(expressions.bindAll(nodes), this::nullIf);
      default -> attempt(expressions.bind(nodes.get(0)));
    };
  }

  private Expr coalesce(List<Expr> values) {
    TrinoCasts casts = new TrinoCasts(binding);
    DataType type =
        casts
            .common(values.stream().map(Expr::type).toList())
            .orElseThrow(
                () ->
                    TrinoError.TYPE_MISMATCH.error("All COALESCE operands must be the same type"));
    List<Expr> kept =
        values.stream()
            .map(value -> casts.coerced(value, type))
            .filter(value -> !value.isNullConstant())
            .toList();
    if (kept.isEmpty()) {
      return new Expr.Literal(type, null);
    }
    return kept.size() == 1 || kept.get(0) instanceof Expr.Literal
        ? kept.get(0)
        : new Expr.Call(FunctionTable.POSTGRES.named("coalesce").get(0), kept, type);
  }

  private Expr nullIf(List<Expr> values) {
    Expr first = values.get(0);
    Expr nothing = new Expr.Literal(first.type(), null);
    Expr equal = new TrinoComparisons(binding).compare(Operator.EQ, first, values.get(1));
    if (equal instanceof Expr.Literal) {
      return equal.equals(Expr.Literal.TRUE) ? nothing : first;
    }
    return new Expr.Case(List.of(equal), List.of(nothing), first);
  }

  private static Expr attempt(Expr value) {
    // A constant that could not be computed is known to be null.
    if (value instanceof Expr.Cast cast
        && cast.operand() instanceof Expr.Call failure
        && failure.is("_fail")
        && Call.text(failure.children().get(0)).orElse("").startsWith("22")
        && failure.children().get(1) instanceof Expr.Literal) {
      return new Expr.Literal(value.type(), null);
    }
    if (value instanceof Expr.Call call
        && call.routine().runsInJava()
        && call.routine().name().startsWith(Entry.PREFIX)
        && !call.routine().name().endsWith(Entry.LENIENT)) {
      Routine lenient =
          FunctionTable.POSTGRES.withSignature(call.routine().signature() + Entry.LENIENT);
      Expr tried = new Expr.Call(lenient, call.children(), call.type());
      boolean onlyJava =
          lenient.rendering(EngineDialect.DUCKDB).isEmpty()
              && call.children().stream().allMatch(operand -> operand.children().isEmpty());
      return onlyJava ? tried : new Expr.Try(tried);
    }
    return value.children().isEmpty() ? value : new Expr.Try(value);
  }
}
