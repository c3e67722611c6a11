package io.lakegate.sql.function;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import java.util.List;

/** One value with two ways to compute it, since only DuckDB can call on Java. */
final class ByEngine {
  private static final String SIGNATURE = "_by_engine(T, T) T";

  private ByEngine() {}

  static void addTo(FunctionTable table) {
    Routine routine = table.scalar(SIGNATURE).with(Trait.NULL_AWARE);
    for (EngineDialect dialect : EngineDialect.values()) {
      int chosen = dialect == EngineDialect.DUCKDB ? 0 : 1;
      routine.on(dialect, (operands, type) -> Template.of("$1", operands.get(chosen)));
    }
  }

  static Expr of(Expr embedded, Expr remote) {
    return embedded.equals(remote)
        ? embedded
        : new Expr.Call(
            FunctionTable.POSTGRES.withSignature(SIGNATURE),
            List.of(embedded, remote),
            embedded.type());
  }
}
