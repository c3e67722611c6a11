package io.lakegate.sql.bind;

import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where an expression stands, which decides what it may contain.
 *
 * @param name for messages, such as {@code WHERE}
 * @param level the {@code SELECT} whose groups and windows it can use, if it can
 * @param rewrite set in the function table's own expressions
 */
record Clause(
    String name,
    Scope scope,
    Set<Allowed> allowed,
    @Nullable Level level,
    @Nullable Rewrite rewrite) {
  enum Allowed {
    AGGREGATES,
    WINDOWS,
    SETS
  }

  record Rewrite(List<Expr> operands, @Nullable Modifiers modifiers) {}

  /** What the clauses of one {@code SELECT} share once it has its grouping keys. */
  static final class Level {
    final Map<String, Syntax.Window> windows;
    final List<Expr> keys;

    /** The ids of the sources in its own {@code FROM}. */
    final Set<Integer> sources;

    boolean aggregates;

    Level(Map<String, Syntax.Window> windows, List<Expr> keys, Set<Integer> sources) {
      this.windows = windows;
      this.keys = keys;
      this.sources = sources;
    }
  }

  static Clause of(String name, Scope scope) {
    return new Clause(name, scope, Set.of(), null, null);
  }

  static Clause ofRewrite(List<Expr> operands, @Nullable Modifiers modifiers) {
    return new Clause("a function", Scope.EMPTY, Set.of(), null, new Rewrite(operands, modifiers));
  }
}
