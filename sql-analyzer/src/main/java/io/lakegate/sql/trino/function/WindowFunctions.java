package io.lakegate.sql.trino.function;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.TrinoError;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The functions that need a window. */
final class WindowFunctions {
  /** What the grammar puts before the name of a call that has this clause. */
  static final String IGNORING = "ignore nulls ";

  private WindowFunctions() {}

  static void addTo(TrinoFunctions table) {
    for (String name : List.of("row_number", "rank", "dense_rank")) {
      add(table, name + "() bigint").means(name + "()");
    }
    for (String name : List.of("percent_rank", "cume_dist")) {
      add(table, name + "() double").means(name + "()");
    }
    add(table, "ntile(bigint) bigint")
        .means(call -> checked(call, 0, "$1 <= 0", "Buckets must be greater than 0"))
        .duckdb("ntile($1)$@");
    for (String nulls : List.of("", IGNORING)) {
      UnaryOperator<String> template = name -> name + "($* " + nulls + ")$@";
      for (String name : List.of("first_value", "last_value")) {
        add(table, nulls + name + "(T) T").duckdb(template.apply(name));
      }
      add(table, nulls + "nth_value(T, bigint) T")
          .means(call -> checked(call, 1, "$1 < 1", "Offset must be at least 1"))
          .duckdb(template.apply("nth_value"));
      for (String name : List.of("lag", "lead")) {
        for (String parameters : List.of("(T) T", "(T, bigint) T", "(T, bigint, T) T")) {
          add(table, nulls + name + parameters)
              .means(WindowFunctions::neighbour)
              .duckdb(template.apply(name));
        }
      }
    }
  }

  private static Entry add(TrinoFunctions table, String signature) {
    return table.add(Routine.Kind.WINDOW, signature).with(Trait.NULL_AWARE);
  }

  private static Expr neighbour(Call call) {
    if (requireNonNull(call.modifiers().window()).order().isEmpty()) {
      throw TrinoError.MISSING_ORDER_BY.error("lag and lead need a window with ORDER BY");
    }
    return call.arguments().size() == 1
        ? call.plain()
        : checked(call, 1, "$1 is null or $1 < 0", "Offset must be at least 0");
  }

  /** The call, with an argument that fails where the condition holds. */
  private static Expr checked(Call call, int index, String condition, String message) {
    List<Expr> arguments = new ArrayList<>(call.arguments());
    arguments.set(
        index,
        call.binding()
            .calls
            .sql(
                "case when " + condition + " then _fail('22023', '" + message + "') else $1 end",
                List.of(call.argument(index)),
                null));
    return call.with(arguments);
  }
}
